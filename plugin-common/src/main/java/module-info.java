import org.jspecify.annotations.NullMarked;

/** What JOffload's own plugins share. It is not an API. */
@NullMarked
@SuppressWarnings("module") // The plugins are built after this module.
module org.joffload.plugin.common {
    requires transitive org.joffload;
    requires static org.jspecify;

    exports org.joffload.plugin.common to
            org.joffload.plugin.host,
            org.joffload.plugin.opencl;
}
