#include "core/launch.h"

#include <cstring>

#include "core/constructors.h"
#include "core/driver.h"

namespace sim {
namespace {

void checkExtent(const char* what, SimIndex size, SimIndex limit) {
    if (size.x && size.y && size.z && size.x <= limit.x && size.y <= limit.y && size.z <= limit.z) return;
    violate(Status::invalidValue, format("the %s is %u x %u x %u; it must be from 1 x 1 x 1 to %u x %u x %u", what,
                                         size.x, size.y, size.z, limit.x, limit.y, limit.z));
}

void checkShape(const Function& function, const Shape& shape, const LaunchLimits& limits) {
    checkExtent("block", shape.block, limits.block);
    checkExtent("grid", shape.grid, limits.grid);
    unsigned threads = shape.block.x * shape.block.y * shape.block.z;
    if (threads > function.info.maxThreads) {
        violate(
            threads > maxBlockThreads ? Status::invalidValue : Status::overLaunchBounds,
            format("%u threads in a block; %s allows %u", threads, function.name.c_str(), function.info.maxThreads));
    }
    if (shape.dynamicShared > limits.dynamicShared) {
        violate(Status::invalidValue, format("%u bytes of dynamic shared memory; %s allows %u", shape.dynamicShared,
                                             function.name.c_str(), limits.dynamicShared));
    }
}

// Copies of the arguments, as they were when the launch was made.
class Captured {
  public:
    Captured(const SimKernel& kernel, const Arguments& given) {
        require(!given.each || !given.packed, "both kernelParams and extra are given");
        require(given.each || given.packed || kernel.parameterCount == 0, "no arguments are given");
        std::vector<size_t> offsets;
        size_t end = 0;
        for (unsigned i = 0; i < kernel.parameterCount; i++) {
            const SimParameter& parameter = kernel.parameters[i];
            offsets.push_back((end + parameter.alignment - 1) / parameter.alignment * parameter.alignment);
            end = offsets[i] + parameter.size;
        }
        require(!given.packed || given.packedSize >= end, "the argument buffer is too small for the parameters");
        lines.resize(end / sizeof(Line) + 1);
        for (unsigned i = 0; i < kernel.parameterCount; i++) {
            const void* value = given.each ? given.each[i] : static_cast<const char*>(given.packed) + offsets[i];
            require(value, "an entry of kernelParams is null");
            values.push_back(reinterpret_cast<char*>(lines.data()) + offsets[i]);
            memcpy(values[i], value, kernel.parameters[i].size);
        }
    }

    std::vector<void*> values;

  private:
    struct alignas(64) Line {
        char bytes[64];
    };
    std::vector<Line> lines;
};

// Returns the block that a pointer argument points into, or just past.
std::shared_ptr<Block> targetOf(const Function& function, unsigned index, const char* pointer, unsigned alignment) {
    auto block = blockAt(pointer);
    if (!block) block = blockAt(pointer - 1);
    const char* problem = !block || (block->device != function.device && !block->portable)
                              ? "not in live memory of this device"
                          : reinterpret_cast<uintptr_t>(pointer) % alignment ? "misaligned for its type"
                                                                             : nullptr;
    if (!problem) return block;
    violate(Status::invalidValue, format("argument %u of %s, %p, is %s", index + 1, function.name.c_str(),
                                         static_cast<const void*>(pointer), problem));
}

// Wraps a kernel's run so that whatever goes wrong becomes a sticky fault.
std::function<void()> faulting(const char* call, const Function& function, std::function<Outcome()> run) {
    return [call, name = function.name, device = function.device, run = std::move(run)] {
        try {
            Outcome outcome = run();
            require(outcome != Outcome::overranShared, "wrote past the dynamic shared memory that it was given");
            if (outcome == Outcome::finished) return;
        } catch (const Failure& failure) {
            report(call, name + ": " + failure.reason);
        }
        fault(*device);
    };
}

}  // namespace

Step launching(const char* call, const Function& function, const Shape& shape, const LaunchLimits& limits,
               const Arguments& arguments) {
    std::shared_ptr<Module> module = function.module.lock();
    checkShape(function, shape, limits);
    require(!isRunByHip(function.name), "HIP itself runs this kernel, when it loads or unloads the module");
    Step step{nullptr, {module}, {}};
    if (isArrayWalker(function.name)) {
        require(shape.grid.x == 1 && shape.grid.y == 1 && shape.grid.z == 1, "each block would walk the whole array");
        step.run = faulting(call, function, [module, name = function.name] { return walkArray(*module, name); });
    } else {
        const SimKernel* kernel = module->twinFunction(function.name);
        if (!kernel) {
            violate(Status::notFound, module->twin() ? "the twin lacks " + function.name
                                                     : "no source is known for the image; set SIM_FIXTURE_TWIN");
        }
        auto captured = std::make_shared<Captured>(*kernel, arguments);
        for (unsigned i = 0; i < kernel->parameterCount; i++) {
            unsigned alignment = kernel->parameters[i].targetAlignment;
            const char* pointer = alignment ? *static_cast<const char**>(captured->values[i]) : nullptr;
            if (pointer) step.uses.push_back(targetOf(function, i, pointer, alignment));
        }
        step.run =
            faulting(call, function, [=] { return module->twin()->run(*kernel, shape, captured->values.data()); });
    }
    return step;
}

}  // namespace sim
