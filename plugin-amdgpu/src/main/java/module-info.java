import org.jspecify.annotations.NullMarked;

/** The back end for AMD's GPUs. */
@NullMarked
@SuppressWarnings("requires-automatic") // MessagePack has no module descriptor.
module org.joffload.plugin.amdgpu {
    requires msgpack.core;
    requires org.joffload;
    requires org.joffload.cudafrontend;
    requires org.joffload.formats;
    requires org.joffload.plugin.common;
    requires static org.jspecify;

    provides org.joffload.spi.PluginProvider with
            org.joffload.plugin.amdgpu.AmdgpuProvider;
}
