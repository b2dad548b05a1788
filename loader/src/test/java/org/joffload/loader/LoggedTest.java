package org.joffload.loader;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Collects what the runtime logs and what the fake plugins are asked. */
abstract class LoggedTest {
    private static final Logger LOGGER = Logger.getLogger("org.joffload");

    final List<String> log = new CopyOnWriteArrayList<>();
    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord record) {
            log.add(record.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @BeforeEach
    final void listen() {
        FakeProviders.CALLS.clear();
        LOGGER.setUseParentHandlers(false);
        LOGGER.addHandler(handler);
    }

    @AfterEach
    final void stopListening() {
        LOGGER.removeHandler(handler);
    }
}
