package org.joffload.loader.memory;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.joffload.loader.faults.Effect;
import org.joffload.loader.queue.DeviceContext;
import org.joffload.loader.queue.FaultRecord;
import org.joffload.loader.queue.Fence;
import org.joffload.loader.queue.Step;
import org.joffload.loader.queue.WorkQueue;
import org.joffload.loader.trace.Activity;
import org.joffload.loader.values.Sizes;
import org.joffload.spi.PluginCommands;
import org.jspecify.annotations.Nullable;

/** A checked copy between buffers, one of which may be a host buffer. */
public final class CopyStep implements Step {
    private enum Direction {
        BETWEEN_DEVICES,
        TO_DEVICE,
        TO_HOST
    }

    private final Direction direction;
    private final Span source;
    private final Span target;
    private final List<Buffer> buffers;
    private final Effect effect;

    private CopyStep(Direction direction, Span source, Span target, List<Buffer> buffers) {
        Sizes.checkEqual(source.bytes(), target.bytes());
        this.direction = direction;
        this.source = source;
        this.target = target;
        this.buffers = buffers;
        effect = switch (direction) {
            case BETWEEN_DEVICES -> new Effect.Copied(source.range(), target.range());
            case TO_DEVICE -> new Effect.Uploaded(source.range(), target.range());
            case TO_HOST -> new Effect.ReadBack(source.range(), target.range());
        };
    }

    public static CopyStep between(Buffer from, Buffer to) {
        Span source = from.span();
        Span target = to.writableSpan();
        if (source.overlaps(target)) {
            throw new IllegalArgumentException("cannot copy between ranges of one buffer that overlap");
        }
        return new CopyStep(Direction.BETWEEN_DEVICES, source, target, List.of(from, to));
    }

    public static CopyStep toDevice(Span pinned, Buffer to) {
        return new CopyStep(Direction.TO_DEVICE, pinned, to.writableSpan(), List.of(to));
    }

    public static CopyStep toHost(Buffer from, Span pinned) {
        return new CopyStep(Direction.TO_HOST, from.span(), pinned, List.of(from));
    }

    public Span source() {
        return source;
    }

    public Span target() {
        return target;
    }

    /** Goes through the host where the queue's driver cannot reach both ends. */
    public void submitTo(WorkQueue queue) {
        DeviceContext device = queue.device();
        boolean touchesDevice = (direction != Direction.TO_DEVICE && device.equals(source.device()))
                || (direction != Direction.TO_HOST && device.equals(target.device()));
        if (isEmpty() || (touchesDevice && device.reaches(source.device()) && device.reaches(target.device()))) {
            queue.submit(this);
            return;
        }
        // This takes other queues' locks, so it comes before that one's is held.
        List<Fence> earlier = Stream.of(source, target)
                .flatMap(span -> span.owner().pendingUses().stream())
                .toList();
        queue.submitOnHost(this, earlier, () -> Transfers.between(source, target));
    }

    @Override
    public void check() {
        buffers.forEach(Buffer::check);
    }

    @Override
    public void claim(WorkQueue queue) {
        source.useOn(queue);
        target.useOn(queue);
    }

    @Override
    public void list(Needs needs) {
        buffers.stream().filter(Buffer::hasParent).forEach(needs::precondition);
        needs.resource(source.owner(), source.lease());
        needs.resource(target.owner(), target.lease());
    }

    @Override
    public boolean isEmpty() {
        return source.bytes() == 0;
    }

    @Override
    public Consumer<PluginCommands> callFor(@Nullable FaultRecord record) {
        return switch (direction) {
            case BETWEEN_DEVICES ->
                commands -> commands.copy(
                        source.memory(), source.offset(), target.memory(), target.offset(), source.bytes());
            case TO_DEVICE -> {
                MemorySegment host = source.hostView().orElseThrow();
                yield commands -> commands.write(host, target.memory(), target.offset());
            }
            case TO_HOST -> {
                MemorySegment host = target.hostView().orElseThrow();
                yield commands -> commands.read(source.memory(), source.offset(), host);
            }
        };
    }

    @Override
    public Effect effect() {
        return effect;
    }

    @Override
    public Activity.Copy activity() {
        return new Activity.Copy(
                direction == Direction.TO_DEVICE
                        ? Activity.Copy.APPLICATION
                        : source.device().id(),
                direction == Direction.TO_HOST
                        ? Activity.Copy.APPLICATION
                        : target.device().id(),
                source.bytes());
    }
}
