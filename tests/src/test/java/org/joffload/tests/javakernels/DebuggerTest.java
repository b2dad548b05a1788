package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.StackFrame;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.LaunchingConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequestManager;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.tests.support.Javac;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On the JVM path, a debugger stops at the user's lines and shows the user's variables. */
final class DebuggerTest {
    private static final String SOURCE = """
            import org.joffload.*;
            public class App {
                static void twice(WorkItem item, int[] values) {
                    int i = item.globalX();
                    item.barrier();
                    values[i] = Helper.doubled(values[i]);
                }
                public static void main(String[] arguments) {
                    Offload.load(KernelImage.java(App.class)).kernel("twice").run(Grid.of(16).block(16), java.util.stream.IntStream.range(20, 36).toArray());
                }
            }
            class Helper {
                static int doubled(int value) {
                    return 2 * value;
                }
            }
            """;
    private static final Map<String, Integer> BREAKPOINTS = Map.of("App", 6, "Helper", 14);
    private static final Map<String, String> WATCHED = Map.of("App", "i", "Helper", "value");

    @Test
    void breakpointsInAKernelAndItsHelperStopEachItem(@TempDir Path folder) throws Exception {
        Javac.compile(folder, "App", SOURCE, "-g");
        LaunchingConnector connector = Bootstrap.virtualMachineManager().defaultConnector();
        Map<String, Connector.Argument> arguments = connector.defaultArguments();
        arguments.get("main").setValue("App");
        arguments
                .get("options")
                .setValue("--enable-native-access=ALL-UNNAMED -Doffload.device=host -Doffload.cxx=none -cp \"" + folder
                        + File.pathSeparator + System.getProperty("java.class.path") + "\"");
        VirtualMachine child = connector.launch(arguments);
        try {
            // With no debugger, a row of this length would run as one loop, with no calls.
            assertThat(stopsOf(child))
                    .containsExactlyElementsOf(IntStream.range(0, 16)
                            .boxed()
                            .flatMap(i -> Stream.of(
                                    "App.java:6 i=" + i, "App.java:14 value=" + (20 + i) + " from App.java:6"))
                            .toList());
        } finally {
            child.process().destroyForcibly();
        }
    }

    /** Does what a debugger does with a breakpoint: sets it in each class of that name, as it is loaded. */
    private static List<String> stopsOf(VirtualMachine child) throws Exception {
        EventRequestManager requests = child.eventRequestManager();
        for (String name : BREAKPOINTS.keySet()) {
            ClassPrepareRequest request = requests.createClassPrepareRequest();
            request.addClassFilter(name);
            request.enable();
        }
        List<String> stops = new ArrayList<>();
        while (true) {
            EventSet events = child.eventQueue().remove();
            for (Event event : events) {
                if (event instanceof ClassPrepareEvent loaded) {
                    ReferenceType type = loaded.referenceType();
                    requests.createBreakpointRequest(type.locationsOfLine(BREAKPOINTS.get(type.name()))
                                    .getFirst())
                            .enable();
                } else if (event instanceof BreakpointEvent stop) {
                    stops.add(describe(stop));
                } else if (event instanceof VMDisconnectEvent) {
                    return stops;
                }
            }
            events.resume();
        }
    }

    private static String describe(BreakpointEvent stop) throws Exception {
        StackFrame frame = stop.thread().frame(0);
        String type = stop.location().declaringType().name();
        String name = WATCHED.get(type);
        return lineOf(frame) + " " + name + "=" + frame.getValue(frame.visibleVariableByName(name))
                + (type.equals("Helper") ? " from " + lineOf(stop.thread().frame(1)) : "");
    }

    private static String lineOf(StackFrame frame) throws Exception {
        return frame.location().sourceName() + ":" + frame.location().lineNumber();
    }
}
