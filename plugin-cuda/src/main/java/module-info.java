import org.jspecify.annotations.NullMarked;

/** The back end for NVIDIA's GPUs. */
@NullMarked
@SuppressWarnings("requires-automatic") // JCuda has no module descriptor.
module org.joffload.plugin.cuda {
    requires jcuda;
    requires org.joffload;
    requires org.joffload.cudafrontend;
    requires org.joffload.formats;
    requires org.joffload.plugin.common;
    requires static org.jspecify;

    provides org.joffload.spi.PluginProvider with
            org.joffload.plugin.cuda.CudaProvider;
}
