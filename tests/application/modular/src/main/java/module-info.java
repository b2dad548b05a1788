module app {
    requires org.joffload;
}
