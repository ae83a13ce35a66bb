// What the compiler's flags say about the CPU, and the names that keep files with different flags
// apart.
#pragma once

// NDVIEW_NO_SIMD asks for what a CPU without a target gets: plain loops, and no xsimd.
#if !defined(NDVIEW_NO_SIMD) && (defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC)))
#define NDVIEW_X86_64 1
#else
#define NDVIEW_X86_64 0
#endif

// Emscripten defines __SSE2__ on request, but only imitates it.
#if NDVIEW_X86_64 || (!defined(NDVIEW_NO_SIMD) && defined(__SSE2__) && !defined(__wasm__))
#define NDVIEW_SSE2 1
#else
#define NDVIEW_SSE2 0
#endif

#if !defined(NDVIEW_NO_SIMD) && (defined(__AARCH64EL__) || defined(_M_ARM64))
#define NDVIEW_NEON 1
#else
#define NDVIEW_NEON 0
#endif

// WebAssembly cannot ask what it runs on, so its vectors need -msimd128, and a recent xsimd.
#if !defined(NDVIEW_NO_SIMD) && defined(__EMSCRIPTEN__) && defined(__wasm_simd128__) && \
    __has_include(<xsimd/types/xsimd_wasm_register.hpp>)
#define NDVIEW_WASM 1
#else
#define NDVIEW_WASM 0
#endif

#define NDVIEW_SCALAR (!NDVIEW_SSE2 && !NDVIEW_NEON && !NDVIEW_WASM)

// A target that the build's own flags already exceed is left out: no CPU could need it.
#if NDVIEW_X86_64 && defined(__AVX512F__) && defined(__AVX512BW__) && defined(__AVX512DQ__) && \
    defined(__AVX512VL__) && defined(__FMA__) && defined(__F16C__) && defined(__BMI2__)
#define NDVIEW_LOWEST_TARGET 2
#define NDVIEW_FLAGS_ISA avx512
#elif NDVIEW_X86_64 && defined(__AVX2__) && defined(__FMA__) && defined(__F16C__) && \
    defined(__BMI2__)
#define NDVIEW_LOWEST_TARGET 1
#define NDVIEW_FLAGS_ISA avx2
#else
#define NDVIEW_LOWEST_TARGET 0
#if NDVIEW_SCALAR
#define NDVIEW_FLAGS_ISA scalar
#elif NDVIEW_WASM
#define NDVIEW_FLAGS_ISA wasm
#elif defined(__AVX512F__)  // MSVC's /arch ends up here too: it has no macros for FMA, F16C or BMI2
#define NDVIEW_FLAGS_ISA some_avx512
#elif defined(__AVX2__)
#define NDVIEW_FLAGS_ISA some_avx2
#elif defined(__AVX__)
#define NDVIEW_FLAGS_ISA avx
#elif defined(__SSE4_1__)
#define NDVIEW_FLAGS_ISA sse4
#elif defined(__SSE3__)
#define NDVIEW_FLAGS_ISA sse3
#else
#define NDVIEW_FLAGS_ISA plain
#endif
#endif

#define NDVIEW_PASTE_TOKENS(a, b) a##b
#define NDVIEW_PASTE(a, b) NDVIEW_PASTE_TOKENS(a, b)

#define NDVIEW_QUOTE_TOKEN(name) #name
#define NDVIEW_QUOTE(name) NDVIEW_QUOTE_TOKEN(name)

// Whether the optimiser may assume that no number is NaN or infinite.
#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#define NDVIEW_FAST_MATH 1
#else
#define NDVIEW_FAST_MATH 0
#endif

// The inline namespace of the library's functions. Its name follows the flags, so the linker never
// hands one file the code that was compiled for another.
#if NDVIEW_FAST_MATH
#define NDVIEW_BUILD NDVIEW_PASTE(fast_math_, NDVIEW_FLAGS_ISA)
#else
#define NDVIEW_BUILD NDVIEW_PASTE(built_for_, NDVIEW_FLAGS_ISA)
#endif

// Does the work of NDVIEW_BUILD for a member of a public type. Those types stay outside that
// namespace, so that files with different flags can pass them to each other.
// tests/builds/shared_symbols.py finds the functions that need it.
#if defined(__GNUC__)
#define NDVIEW_PER_BUILD [[gnu::abi_tag(NDVIEW_QUOTE(NDVIEW_BUILD))]]
#else
#define NDVIEW_PER_BUILD
#endif
// nvcc takes the tag of a member template for a second one. It says so where the template is used,
// so the warning cannot be turned back on.
#if defined(__NVCC__)
#pragma nv_diag_suppress 2648
#endif

// The inline namespace of what NDVIEW_SEPARATE_COMPILATION builds only once: the engines, and cold
// code. A public header declares such a function, and includes its definition only in a header-only
// build; compiled/ includes the definitions otherwise. Files with any flags then share them, so
// their parameters have types from outside NDVIEW_BUILD.
#if defined(NDVIEW_SEPARATE_COMPILATION)
#define NDVIEW_COMPILED separately_compiled
#define NDVIEW_INLINE_IF_HEADER_ONLY
#else
#define NDVIEW_COMPILED NDVIEW_BUILD
#define NDVIEW_INLINE_IF_HEADER_ONLY inline
#endif
