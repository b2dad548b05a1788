package org.joffload.tests.ptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Map;
import org.joffload.DeviceLostException;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.OffloadRuntime;
import org.joffload.tests.gpu.GpuTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of the executor's checks passes a sound kernel, and fails the same one with a mistake. */
final class DetectorTest extends GpuTest {
    private static final Grid GRID = Grid.ofBlocks(2).block(64).sharedBytes(256);

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", textBlock = """
            readsPastAnArray                   | out of bounds: thread 63 uses 4 bytes at offset 512 of an allocation of 512 bytes
            writesBeforeAnArray                | out of bounds: thread 0 uses 4 bytes at offset -4 of an allocation
            writesFarPastAnArray               | out of bounds: thread 0 uses \\w+, which is not in live memory
            addsPastAnArray                    | out of bounds: .* at offset 512 .* at atom.global.add
            followsNull                        | out of bounds: thread 0 uses 0, which is not in live memory
            readsPastAConstant                 | out of bounds: thread 63 .* at offset 256 .* at ld.const
            misalignsAVector                   | misaligned: thread 0 uses 16 bytes
            overrunsIntoItsNeighbour           | out of bounds: thread 63 .* at offset 256 of \\w+first, which has 256
            overrunsDynamicMemory              | out of bounds: thread 63 .* of the dynamic shared memory, which has 256
            overrunsALocalArray                | out of bounds: thread 7 .* at offset 32 of local memory of 32 bytes
            readsWhatNothingWrote              | unwritten shared memory: thread 0 reads offset 252 of \\w+tile
            storesAMissingHaloInAVector        | unwritten shared memory: thread 63 reads offset 256 .* at st.global.v2
            readsWhatAnEarlierBlockWrote       | unwritten shared memory: .* in block \\(1, 0, 0\\)
            readsAByteBesideAWrittenOne        | unwritten shared memory: thread \\d+ reads offset \\d+
            selectsWhatNothingWrote            | unwritten shared memory: thread 0 reads offset 0 .* at st.global
            branchesOnWhatNothingWrote         | unwritten shared memory: thread 0 reads offset 0 .* at bra
            indexesByWhatNothingWrote          | unwritten shared memory: thread 0 reads offset 0 .* at st.global
            shufflesWhatNothingWrote           | unwritten shared memory: thread 1 reads offset 4 .* at st.global
            shufflesFromALaneThatIsAbsent      | undefined shuffle: thread 15 reads lane 16
            addsToWhatNothingWrote             | unwritten shared memory: .* at atom.shared.add
            readsANeighbourTooSoon             | race: thread 32 reads offset 0 .* which thread 0 wrote on line \\d+
            countsOnAWarpRunningInStep         | race: thread 0 reads offset 4 .* which thread 1 wrote
            synchronisesOnlyItsWarp            | race: thread 32 reads offset 0 .* which thread 0 wrote
            lacksATilesSecondBarrier           | race: thread \\d+ (reads|writes)
            overwritesWhatAnotherWarpRead      | race: thread (63 writes .* read|0 reads .* thread 63 wrote)
            writesDifferentValues              | race: thread 1 writes offset 0 .* which thread 0 wrote
            mixesAnAtomicWithAPlainAccess      | race: thread 63 reads offset 0
            locksWithoutAFence                 | race: thread \\d+ reads offset 4
            goesRoundABarrier                  | not all threads reach a barrier: .* thread 63 has exited
            returnsBeforeABarrier              | not all threads reach a barrier: .* thread 32 has exited
            loopsUnevenlyOverABarrier          | not all threads reach a barrier
            meetsAtDifferentBarriers           | not all threads reach a barrier: thread 0 waits on .* thread 32 waits on
            waitsForTooManyThreads             | not all threads reach a barrier: thread 0 waits on line \\d+ for ever
            shufflesWithThreadsThatNeverCome   | waits at shfl.sync.bfly.b32 .* mask 0xffffffff that never come
            isNotInItsOwnMask                  | thread 0 is not in its own mask, 0xfffffffe
            usesAnUnknownOpcode                | does not know the opcode stacksave
            usesAnUnknownModifier              | does not know the opcode fence.proxy.alias
            usesAConstantExpression            | does not know the form of these operands of mov.u32
            recursesWithoutEnd                 | the stack of thread 0 overflows
            """)
    void aMistakeIsAViolationThatNamesIt(String name, String report) {
        // With no pool, an array is an allocation of its own size.
        try (OffloadRuntime exact = open(Map.of("OFFLOAD_POOL_SIZE", "0"))) {
            Kernel kernel = exact.load(KernelImage.resource(DetectorTest.class, "mistakes.cu"))
                    .kernel(name);

            kernel.run(GRID, 0, new int[128]);
            assertThat(simulator.takeViolations()).isEmpty();

            assertThatExceptionOfType(DeviceLostException.class).isThrownBy(() -> kernel.run(GRID, 1, new int[128]));
            assertThat(simulator.takeViolations()).contains(name + ": ").containsPattern(report);
        }
    }
}
