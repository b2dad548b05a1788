/** What the dispatcher and JOffload's own plugins both need. It is not an API. */
@NullMarked
package org.joffload.internal;

import org.jspecify.annotations.NullMarked;
