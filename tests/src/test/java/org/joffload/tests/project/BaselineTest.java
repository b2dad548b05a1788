package org.joffload.tests.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.joffload.loader.support.Log;
import org.joffload.tests.support.Checkout;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Everything that programs and scripts are written against has a line in api-baseline.txt, and no line is ever lost. */
final class BaselineTest {
    private static final Path BASELINE = Checkout.ROOT.resolve("api-baseline.txt");
    private static final Path PRESENT = Path.of("target/api-baseline.txt").toAbsolutePath();

    /** The interfaces that plugins and users' tests implement, where a new abstract method would be a break. */
    private static final Pattern IMPLEMENTED = Pattern.compile(
            "org\\.joffload\\.(WorkItem|spi\\.(CompileTarget|Compiler"
                    + "|Frontend|Marker|NativeHandles|Plugin(|Commands|Device|Graph|Kernel|Memory|Module|Provider|Queue)))");

    @Test
    void theSurfaceIsThatOfTheBaseline() throws Exception {
        Set<String> present = new TreeSet<>();
        present.addAll(typesOf("offload-api", "org/joffload/(spi/)?[\\w$]+"));
        present.addAll(typesOf("algorithms", "org/joffload/algorithms/(Functions\\$)?\\w+"));
        present.addAll(typesOf("spark", "org/joffload/spark/[\\w$]+"));
        present.addAll(conformanceEntries());
        present.addAll(settings());
        present.addAll(sparkSettings());
        present.addAll(launcherSettings());
        present.addAll(flightEvents());
        present.addAll(commandLine(new CommandLine(newInstance("org.joffload.cli.Main")).getCommandSpec()));
        Files.write(PRESENT, present);
        List<String> baseline = Files.readAllLines(BASELINE);

        assertThat(baseline.stream().filter(line -> !present.contains(line)))
                .as("what has gone or changed, which breaks users")
                .isEmpty();
        assertThat(present.stream().filter(line -> !baseline.contains(line)))
                .as("what is new; if it is to stay for good, copy %s over %s", PRESENT, BASELINE)
                .isEmpty();
    }

    private static List<String> typesOf(String module, String names) {
        List<String> lines = new ArrayList<>();
        for (ClassModel model : Checkout.classModelsOf(module)) {
            String name = model.thisClass().asInternalName();
            if (name.matches(names) && model.flags().has(AccessFlag.PUBLIC)) {
                lines.addAll(membersOf(
                        name.replace('/', '.'), Checkout.classesOf(module).resolve(name + ".class")));
                // javap does not show it.
                model.findAttribute(Attributes.permittedSubclasses())
                        .ifPresent(_ -> lines.add(name.replace('/', '.') + ": sealed"));
            }
        }
        return lines;
    }

    private static List<String> membersOf(String type, Path classFile) {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        int status = ToolProvider.findFirst("javap")
                .orElseThrow()
                .run(out, out, "-protected", "-constants", classFile.toString());
        assertThat(status).as(text::toString).isZero();
        List<String> members = text.toString()
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("public ") || line.startsWith("protected "))
                .map(line -> line.replaceAll("\\b(org\\.joffload|java\\.lang|java\\.util)\\.(?=[A-Z])|( \\{|;)$", ""))
                .toList();
        List<String> lines = new ArrayList<>(
                members.stream().map(member -> type + ": " + member).toList());
        if (IMPLEMENTED.matcher(type).matches()) {
            long count = members.stream()
                    .filter(member -> member.contains(" abstract "))
                    .count();
            lines.add(type + ": abstract methods: " + count);
        }
        return lines;
    }

    private static List<String> settings() throws ClassNotFoundException {
        return Stream.concat(
                        Stream.of(Class.forName("org.joffload.loader.support.Setting")
                                        .getEnumConstants())
                                .map(setting -> "setting " + setting),
                        Stream.of(Log.Topic.values())
                                .map(topic ->
                                        "setting OFFLOAD_INFO=" + topic.name().toLowerCase(Locale.ROOT)))
                .toList();
    }

    /** The rest of that class is for the suite's own checks. */
    private static List<String> conformanceEntries() {
        return typesOf("conformance", "org/joffload/conformance/Conformance").stream()
                .filter(line -> line.contains(": public static "))
                .toList();
    }

    private static List<String> sparkSettings() {
        return Checkout.classModelsOf("spark").stream()
                .flatMap(Checkout::textsOf)
                .filter(text -> text.matches("spark\\.joffload\\.\\w+"))
                .map(name -> "setting " + name)
                .toList();
    }

    private static List<String> launcherSettings() {
        return Pattern.compile("\\bJOFFLOAD_[A-Z_]+|JAVA_OPTS")
                .matcher(Checkout.read(Checkout.ROOT.resolve("scripts/environment.sh")))
                .results()
                .map(name -> "setting " + name.group())
                .toList();
    }

    private static List<String> flightEvents() throws ClassNotFoundException {
        return Stream.of(Class.forName("org.joffload.loader.trace.FlightEvents").getDeclaredClasses())
                .flatMap(event -> Stream.of(event.getDeclaredFields())
                        .filter(field -> !field.isSynthetic())
                        .map(field -> "event "
                                + event.getAnnotation(jdk.jfr.Name.class).value() + ": "
                                + field.getType().getSimpleName() + " " + field.getName()))
                .toList();
    }

    private static List<String> commandLine(CommandSpec command) {
        String start = "command " + command.qualifiedName();
        List<String> lines = new ArrayList<>(List.of(start));
        command.optionsMap().forEach((name, option) -> lines.add(start + " " + name + " takes " + option.arity()));
        command.positionalParameters()
                .forEach(parameter ->
                        lines.add(start + " parameter " + parameter.index() + " takes " + parameter.arity()));
        command.subcommands().values().forEach(each -> lines.addAll(commandLine(each.getCommandSpec())));
        return lines;
    }

    private static Object newInstance(String className) throws ReflectiveOperationException {
        var constructor = Class.forName(className).getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }
}
