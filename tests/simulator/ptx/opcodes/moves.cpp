// Moves between registers, loads and stores, and addresses.
#include <chrono>

#include "ptx/machine/thread_block.h"
#include "ptx/machine/traffic.h"
#include "ptx/opcodes/semantics.h"
#include "ptx/program.h"

namespace sim::ptx {
namespace {

constexpr unsigned largestAccess = 64;

Action offsetting(Operand to, Address from) {
    return [=](Warp& warp) {
        Row &results = warp.row(to), &values = warp.row(from.base);
        for (int lane : LanesOf{warp.active}) results[lane] = values[lane] + from.offset;
    };
}

Action readingClock(Operand to) {
    return [=](Warp& warp) {
        Word nanoseconds = std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
        for (int lane : LanesOf{warp.active}) warp.row(to)[lane] = nanoseconds;
    };
}

// Packs several registers into one, or unpacks one into several. The first is the lowest.
Action repacking(Type whole, std::vector<Operand> to, std::vector<Operand> from) {
    int width = 8 * int(whole.bytes());
    Type taken{Type::bits, width / int(from.size())}, given{Type::bits, width / int(to.size())};
    return [=](Warp& warp) {
        for (int lane : LanesOf{warp.active}) {
            Word bits = 0;
            for (size_t i = 0; i < from.size(); i++) bits |= taken.truncate(warp.row(from[i])[lane]) << i * taken.width;
            for (size_t i = 0; i < to.size(); i++) warp.row(to[i])[lane] = given.truncate(bits >> i * given.width);
        }
    };
}

Action move(Decoder& d) {
    Type type = d.takeType();
    const Term& from = d.term(1);
    if (d.term(0).form == Term::list || from.form == Term::list) {
        d.instruction.flow.kind = Flow::joins;
        return repacking(type, d.destinations(0), d.sources(1));
    }
    if (from.symbol == "%clock" || from.symbol == "%clock64" || from.symbol == "%globaltimer") {
        return readingClock(d.destination(0));
    }
    if (from.negated) return d.compute<1>(std::bit_not<Word>());
    return offsetting(d.destination(0), d.value(1));
}

Action convertAddress(Decoder& d) {
    if (d.takeIntegerType().width != 64) d.unknown();
    Word window = windowOf(d.takeSpace());
    Address from = d.value(1);
    from.offset += d.take("to") ? -window : window;
    return offsetting(d.destination(0), from);
}

Action isInSpace(Decoder& d) {
    return [space = d.takeSpace(), to = d.destination(0), address = d.value(1)](Warp& warp) {
        for (int lane : LanesOf{warp.active}) {
            Location found = locate(Space::generic, warp.valueOf(address, lane));
            if (found.space == Space::global &&
                warp.block.program.isConstant(warp.block.launch.rangeAt(found.address).start)) {
                found.space = Space::constant;
            }
            // The window of a kernel's parameters lies inside the global one.
            warp.row(to)[lane] = found.space == space || (found.space == Space::parameter && space == Space::global);
        }
    };
}

// Compilers widen a load by elements that nothing reads, and turn a guarded load from a fixed place into a selection.
bool mayBeSpeculative(const Routine& routine, Address from, Operand to) {
    Demand demand = routine.demands[to.index];
    return demand == Demand::none || (demand == Demand::asAlternative && from.base.bank == Operand::constants);
}

Action loadValues(Decoder& d) {
    Type type = d.takeType();
    Space space = d.takeSpace();
    bool isStrong = takeSemantics(d).isStrong;
    bool polls = d.takeAny({"ca", "cg", "cs", "lu", "cv"}) == "cv" || isStrong;
    d.take("nc");
    std::vector<Operand> to = d.destinations(0);
    if (int(to.size()) != d.takeVectorLength()) d.unknown();
    return [=, from = d.address(1, space), size = type.bytes()](Warp& warp) {
        warp.idlePolls += polls;
        WarpAccess access(warp.block.launch.counts.loaded);
        for (int lane : LanesOf{warp.active}) {
            Location location = locate(space, warp.valueOf(from, lane));
            checkAligned(location, size * to.size(), warp.firstThread + lane);
            access.add(location, size * to.size());
            for (Operand element : to) {
                Word value = 0;
                bool isSpeculative = mayBeSpeculative(warp.frame().routine, from, element);
                warp.doubts().set(element, lane,
                                  loadElement(warp, lane, location, &value, size, isStrong, isSpeculative));
                warp.row(element)[lane] = type.extend(value);
                location.address += size;
            }
        }
    };
}

Action storeValues(Decoder& d) {
    unsigned size = d.takeType().bytes();
    Space space = d.takeSpace();
    Semantics semantics = takeSemantics(d);
    d.takeAny({"wb", "cg", "cs", "wt"});
    std::vector<Operand> from = d.sources(1);
    if (int(from.size()) != d.takeVectorLength()) d.unknown();
    d.instruction.flow.kind = Flow::joins;
    return [=, to = d.address(0, space)](Warp& warp) {
        char bytes[largestAccess + sizeof(Word)];
        WarpAccess access(warp.block.launch.counts.stored);
        for (int lane : LanesOf{warp.active}) {
            for (size_t i = 0; i < from.size(); i++) memcpy(bytes + i * size, &warp.row(from[i])[lane], sizeof(Word));
            Location location = locate(space, warp.valueOf(to, lane));
            semantics.release(warp, lane);
            store(warp, lane, location, bytes, size * from.size(), semantics.isStrong);
            access.add(location, size * from.size());
        }
    };
}

Action hint(Decoder& d) {
    d.takeAll("");
    return [](Warp&) {};
}

}  // namespace

Opcodes moveOpcodes() {
    return {
        {"mov", move},       {"cvta", convertAddress}, {"isspacep", isInSpace}, {"ld", loadValues},
        {"ldu", loadValues}, {"st", storeValues},      {"prefetch", hint},      {"prefetchu", hint},
    };
}

}  // namespace sim::ptx
