package org.joffload.loader.memory;

import java.util.function.Consumer;
import org.joffload.loader.faults.Effect;
import org.joffload.loader.queue.DeviceContext;
import org.joffload.loader.queue.FaultRecord;
import org.joffload.loader.queue.Step;
import org.joffload.loader.queue.WorkQueue;
import org.joffload.loader.trace.Activity;
import org.joffload.loader.values.FillPattern;
import org.joffload.spi.PluginCommands;
import org.jspecify.annotations.Nullable;

/** A checked fill of a buffer. */
public final class FillStep implements Step {
    private final Buffer buffer;
    private final Span target;
    private final FillPattern pattern;
    private final Effect effect;

    public FillStep(DeviceContext device, Buffer buffer, Number value) {
        this.buffer = buffer;
        target = buffer.writableSpan();
        device.checkOwns(target.device(), "the buffer");
        pattern = FillPattern.of(buffer.content().element(), value);
        effect = new Effect.Filled(target.range());
    }

    @Override
    public void check() {
        buffer.check();
    }

    @Override
    public void claim(WorkQueue queue) {
        target.useOn(queue);
    }

    @Override
    public void list(Needs needs) {
        if (buffer.hasParent()) {
            needs.precondition(buffer);
        }
        needs.resource(target.owner(), target.lease());
    }

    @Override
    public boolean isEmpty() {
        return target.bytes() == 0;
    }

    @Override
    public Consumer<PluginCommands> callFor(@Nullable FaultRecord record) {
        return commands ->
                commands.fill(target.memory(), target.offset(), target.bytes(), pattern.bits(), pattern.width());
    }

    @Override
    public Effect effect() {
        return effect;
    }

    @Override
    public Activity activity() {
        return new Activity.Fill(target.bytes());
    }
}
