package org.joffload.plugin.opencl;

import org.jocl.CL;
import org.joffload.OffloadException;
import org.joffload.OutOfDeviceMemoryException;

/** Turns OpenCL's status codes into exceptions that name the call. */
final class Status {
    private Status() {}

    static void check(String call, int status) {
        if (status != CL.CL_SUCCESS) {
            throw failure(call, status);
        }
    }

    static OffloadException failure(String call, int status) {
        String message = describe(call, status);
        boolean allocates = call.equals("clCreateBuffer") || call.equals("clEnqueueMapBuffer");
        boolean isFull = status == CL.CL_OUT_OF_RESOURCES
                || status == CL.CL_OUT_OF_HOST_MEMORY
                || status == CL.CL_INVALID_BUFFER_SIZE;
        return status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE || (allocates && isFull)
                ? new OutOfDeviceMemoryException(message)
                : new OffloadException(message);
    }

    static String describe(String call, int status) {
        return call + " failed with " + CL.stringFor_errorCode(status) + " (" + status + ")";
    }
}
