/** The user's objects, as the Java front end and the dispatcher must both see them. It is not an API. */
@NullMarked
package org.joffload.internal.objects;

import org.jspecify.annotations.NullMarked;
