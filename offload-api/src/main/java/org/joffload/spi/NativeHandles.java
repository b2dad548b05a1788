package org.joffload.spi;

import java.util.List;

/** Something of which a vendor's own libraries have a view. */
public interface NativeHandles {
    /** Returns the vendor's handles for it, each of another class. {@code unwrap} picks among them. */
    default List<Object> handles() {
        return List.of();
    }
}
