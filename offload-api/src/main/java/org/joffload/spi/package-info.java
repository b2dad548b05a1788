/**
 * What a back end implements. Start at {@link org.joffload.spi.PluginProvider}.
 *
 * <p>The dispatcher validates, and a plugin does not: sizes, ranges, argument types and lifetimes are checked before a
 * plugin sees them, nothing is released twice, and nothing is released while queued work needs it. A plugin makes
 * vendor calls and turns their errors into {@link org.joffload.OffloadException}s. Any thread may call any method.
 */
@NullMarked
package org.joffload.spi;

import org.jspecify.annotations.NullMarked;
