# shellcheck shell=bash
# Sourced by scripts/test: puts NVIDIA's and AMD's compilers, libraries and headers under .tools/, from conda-forge.
# It then builds the simulated drivers and the binary fixtures. Nothing here needs a GPU.
# Without micromamba, the suites that need them are skipped.

tools=$PWD/.tools

# Makes .tools/NAME from packages, unless an earlier run has made it from the same ones.
conda_prefix() {
    local prefix=$tools/$1
    shift
    [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ] || return 0
    echo "Fetching into .tools: $*"
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >/dev/null || return
    echo "$*" >"$prefix/.packages"
}

# conda-forge's HIP packages have no headers. Triton's has AMD's own.
hip_headers() {
    local headers=$tools/hip$1
    [ ! -d "$headers" ] || return 0
    conda_prefix triton --no-deps "$2" || return
    mkdir -p "$headers.part" && mv "$tools"/triton/lib/python3*/site-packages/triton/backends/amd/include/hip "$headers.part" &&
        mv "$headers.part" "$headers" && rm -rf "$tools/triton"
}

fetch_vendor_tools() {
    command -v micromamba >/dev/null &&
        conda_prefix cuda13 cuda-version=13.0 cuda-nvcc-impl cuda-nvrtc-dev cuda-cuobjdump &&
        conda_prefix cuda12 cuda-version=12.9 cuda-nvrtc &&
        conda_prefix rocm hip-runtime-amd=6.3.3 &&
        hip_headers 6 'triton=3.3.0=cuda126py312*' &&
        hip_headers 7 'triton=3.6.0=cuda130py312*'
}

# Points .tools/llvm at LLVM 19's programs, which tools.sh has found or unpacked.
link_llvm() {
    local folder
    rm -f "$tools/llvm"
    for folder in {,"$tools/root"}/usr/lib/llvm-19/bin; do
        if has_llvm_tools "$folder"; then
            ln -s "$folder" "$tools/llvm"
            return
        fi
    done
    return 1
}

prepare_gpu_tools() {
    # A second OpenCL driver that takes over signals.
    if command -v micromamba >/dev/null; then conda_prefix intel intel-opencl-rt || true; fi
    if ! fetch_vendor_tools; then
        echo "micromamba is missing or has failed; the suites for CUDA and AMDGPU will be skipped."
    elif ! link_llvm; then
        echo "LLVM 19's clang, lld and offload tools are missing; the suites for CUDA and AMDGPU will be skipped."
    else
        make --silent --jobs 2 -C tests/simulator
        make --silent --jobs 2 -C tests/fixtures
    fi
}
