package org.joffload.tests.oclgrind;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.joffload.tests.support.DeviceTest;
import org.joffload.tests.support.NativeErrors;
import org.junit.jupiter.api.Test;

/** Oclgrind's silence in the other tests means something only if it speaks up here. */
final class OclgrindWatchesTest extends DeviceTest {
    @Test
    void anAccessPastTheEndIsReported() throws IOException {
        kernel("add").run(items(4), 4, 1, new int[3]);
        assertThat(NativeErrors.take()).contains("Invalid read");
    }

    @Test
    void misuseOfTheApiIsReported() throws IOException {
        cl_platform_id[] platform = new cl_platform_id[1];
        CL.clGetPlatformIDs(1, platform, null);
        CL.clGetDeviceIDs(platform[0], CL.CL_DEVICE_TYPE_ALL, 0, new cl_device_id[1], null);
        assertThat(NativeErrors.take()).contains("OpenCL runtime error", "clGetDeviceIDs");
    }
}
