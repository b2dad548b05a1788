package org.joffload.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Cli;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PoCL behind a library that behaves as the drivers of GPUs do. Each test runs one of the {@link VendorScenarios}. */
final class OpenClVendorsTest {
    @TempDir
    static Path folder;

    private static WrappedOpenCl library;

    @BeforeAll
    static void build() throws Exception {
        Target.POCL.assumeInstalled();
        assumeTrue(Files.exists(Path.of("/usr/include/CL/cl_ext.h")), "OpenCL's headers are not installed");
        library = WrappedOpenCl.build("vendors-opencl.cpp", folder);
    }

    @Test
    void autoPassesOverAGpuThatLacksWhatAJavaKernelNeeds() throws Exception {
        Child child = run(VendorScenarios.JavaNeeds.class, "rusticl@1 intel@2");

        assertThat(child.err())
                .containsPattern("Floats does not fit opencl:0: kernel saxpy: this device's float lacks subnormal")
                .containsPattern("Mixed does not fit opencl:1: kernel halve: this device has no double")
                .doesNotContain("Untranslatable does not fit");
    }

    @Test
    void autoPassesOverAGpuThatLacksWhatASourceNeeds() throws Exception {
        Child child = run(VendorScenarios.SourceNeeds.class, "intel@2 cpu");

        assertThat(child.err()).contains("kernel.cl does not fit opencl:0: the source needs cl_khr_fp64");
    }

    @Test
    void aCardThatSeveralDriversHaveCountsOnce() throws Exception {
        // The simulated HIP has its cards on the buses 32 and 33.
        run(VendorScenarios.SharedCards.class, "amd@33 amd@32 amd@193 rusticl@193 intel@0", Target.HIP6);
    }

    @Test
    void aKernelOnAmdTakesTheBlockThatItWasBuiltFor() throws Exception {
        run(VendorScenarios.LargeBlocks.class, "amd@32");
    }

    @Test
    void queuedWorkStartsWithoutAWait() throws Exception {
        run(VendorScenarios.Flushes.class, "rusticl@1");
    }

    @Test
    void aCheckedRunWaitsOnceAndReadsItsRecordOnlyWhereThereIsNoSharedMemory() throws Exception {
        run(VendorScenarios.CheckedRuns.class, "amd@32 intel@2");
    }

    @Test
    void aGpuWhoseWorkFailsIsLost() throws Exception {
        Child child = run(VendorScenarios.Losses.class, "rusticl@1 intel@2 cpu");

        assertThat(child.err())
                .as("what went with the device counts as released")
                .doesNotContain("could not release");
    }

    @Test
    void aTerminatedLaunchIsReportedThoughTheCommandsAfterItSucceed() throws Exception {
        run(VendorScenarios.EarlierLosses.class, "intel@2");
    }

    @Test
    void whicheverCallMeetsADeadContextReportsTheLoss() throws Exception {
        run(VendorScenarios.DeadContexts.class, "intel@2");
    }

    @Test
    void theSelfTestSkipsWhatRusticlLacks() throws Exception {
        Child selftest = Cli.run(
                folder,
                environment("rusticl@1", Target.POCL),
                "selftest",
                "opencl:0",
                "--only",
                "java-graph,java-language");

        assertThat(selftest.succeeded().out()).containsPattern("opencl:0 +ok ").contains("lacks subnormal numbers");
    }

    private static Child run(Class<?> scenario, String devices) throws Exception {
        return run(scenario, devices, Target.POCL);
    }

    private static Child run(Class<?> scenario, String devices, Target beside) throws Exception {
        return Child.run(Child.java(folder, environment(devices, beside), scenario.getName()))
                .succeeded();
    }

    private static Map<String, String> environment(String devices, Target beside) throws Exception {
        Map<String, String> environment = beside.environment();
        library.addTo(environment);
        environment.putAll(Map.of(
                "SIM_OPENCL_DEVICES", devices,
                "POCL_DEVICES", devices.replaceAll("\\S+", "pthread"),
                "OFFLOAD_DEVICE", "auto",
                "OFFLOAD_CXX", "none",
                "OFFLOAD_INFO", "lifecycle"));
        return environment;
    }
}
