package org.joffload.spi;

import java.util.Map;
import java.util.Optional;

/** The includes of a source that brings all of its headers with it. */
record NamedHeaders(Map<String, String> texts) implements Includes {
    NamedHeaders {
        texts = Map.copyOf(texts);
    }

    @Override
    public Optional<Header> find(String name, boolean isQuoted) {
        return Optional.ofNullable(texts.get(name)).map(text -> new Header(name, name, text, false, this));
    }
}
