import org.jspecify.annotations.NullMarked;

/** JOffload's API for applications, and its SPI for plugins. */
@NullMarked
module org.joffload {
    requires static org.jspecify;

    exports org.joffload;
    exports org.joffload.spi;

    uses org.joffload.spi.RuntimeProvider;
}
