import org.jspecify.annotations.NullMarked;

/** The dispatcher behind JOffload's API. It exports nothing, and names no plugin. */
@NullMarked
module org.joffload.loader {
    requires com.fasterxml.jackson.core;
    requires org.joffload;
    requires org.joffload.formats;
    requires static java.management;
    requires static jdk.jfr;
    requires static org.jspecify;

    uses org.joffload.spi.Frontend;
    uses org.joffload.spi.PluginProvider;

    provides org.joffload.internal.RuntimeProvider with
            org.joffload.loader.DispatcherProvider;
}
