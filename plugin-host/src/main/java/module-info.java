import org.jspecify.annotations.NullMarked;

/** The host back end: CUDA C++ kernels on the CPU's cores and vector units. */
@NullMarked
module org.joffload.plugin.host {
    requires org.joffload;
    requires org.joffload.cudafrontend;
    requires org.joffload.plugin.common;
    requires static org.jspecify;

    provides org.joffload.spi.PluginProvider with
            org.joffload.plugin.host.HostProvider;
}
