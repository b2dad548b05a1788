// Branches, calls, and the ways in which a thread ends.
#include "ptx/decode/decoder.h"
#include "ptx/machine/system_calls.h"
#include "ptx/machine/thread_block.h"
#include "ptx/program.h"
#include "support/failure.h"

namespace sim::ptx {
namespace {

// Marks an instruction after which no active thread goes on to the next.
void leaves(Decoder& d) {
    d.take("uni");
    if (!d.statement.guard) d.instruction.next = Instruction::none;
}

Action branch(Decoder& d) {
    d.instruction.targets = {d.names.label(d.term(0).symbol, d.statement.scope)};
    leaves(d);
    return [](Warp& warp) { warp.branch(warp.active, warp.instruction->targets[0]); };
}

// Hands each distinct value of an operand to a function, with the active lanes that hold it.
template <class Visit>
void forEachValue(Warp& warp, Operand operand, Type type, Visit visit) {
    const Row values = warp.row(operand);
    for (Mask rest = warp.active; rest;) {
        Word value = type.truncate(values[firstOf(rest)]);
        Mask lanes = 0;
        for (int lane : LanesOf{rest}) lanes |= type.truncate(values[lane]) == value ? only(lane) : 0;
        rest &= ~lanes;
        visit(value, lanes);
    }
}

Action branchByIndex(Decoder& d) {
    d.takeOne({"idx"});
    for (const Term& label : d.names.branchTargets(d.term(1).symbol, d.statement.scope)) {
        d.instruction.targets.push_back(d.names.label(label.symbol, d.statement.scope));
    }
    leaves(d);
    return [index = d.source(0)](Warp& warp) {
        forEachValue(warp, index, {Type::bits, 32}, [&](Word value, Mask lanes) {
            const std::vector<int>& targets = warp.instruction->targets;
            if (value >= targets.size()) violate(Status::launchFailed, format("there is no branch target %lu", value));
            warp.branch(lanes, targets[value]);
        });
    };
}

// Reads the list in parentheses at `index`, if there is one, and moves past it.
std::vector<Slot> takeSlots(Decoder& d, size_t& index) {
    std::vector<Slot> slots;
    if (index >= d.operandCount() || d.term(index).form != Term::list) return slots;
    for (const Term& item : d.term(index++).items) {
        std::optional<Slot> slot = d.names.slotNamed(item.symbol, d.statement.scope);
        slots.push_back(slot ? *slot : Slot{d.source(item)});
    }
    return slots;
}

Action call(Decoder& d) {
    d.take("uni");
    size_t index = 0;
    std::vector<Slot> results = takeSlots(d, index);
    Operand callee = d.source(index++);
    return [=, arguments = takeSlots(d, index)](Warp& warp) {
        Program& program = warp.block.program;
        forEachValue(warp, callee, {Type::bits, 64}, [&](Word address, Mask lanes) {
            const Definition* function = program.functionAt(address);
            if (!function || function->isKernel) {
                violate(Status::launchFailed, format("%#lx is called, but is not a function of the module", address));
            }
            if (function->scopes.empty()) return systemCall(warp, lanes, function->name, results, arguments);
            warp.call(lanes, program.routine(*function), results, arguments);
        });
    };
}

Action returnOrExit(Decoder& d) {
    leaves(d);
    return d.name == "ret" ? &Warp::returnToCaller : &Warp::exit;
}

Action trap(Decoder& d) {
    leaves(d);
    return [](Warp&) { throw Trap(); };
}

// It signals to a profiler, and there is none.
Action profilerEvent(Decoder& d) {
    d.take("mask");
    d.source(0);
    return [](Warp&) {};
}

}  // namespace

Opcodes controlOpcodes() {
    return {{"bra", branch}, {"brx", branchByIndex},    {"call", call}, {"ret", returnOrExit}, {"exit", returnOrExit},
            {"trap", trap},  {"pmevent", profilerEvent}};
}

}  // namespace sim::ptx
