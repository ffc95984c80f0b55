# The core as WebAssembly.

# Debian's emcc needs Debian's Node modules, which a Node from elsewhere does not look for.
# Its cache comes built and frozen, so nothing is written outside build/.
WASM_ENV = NODE_PATH=/usr/share/nodejs
WASM = -DKARST_BUILD_TESTS=ON -DKARST_WERROR=ON -DKARST_BUILD_IO=OFF --toolchain cmake/wasm32.cmake
WASM_CONFIGURE = $(WASM_ENV) $(CONFIGURE) build/wasm $(WASM)
WASM_COMPILE = $(WASM_ENV) $(COMPILE) build/wasm

# The tests of the SIMD kernels, of bits that must not differ, and of reading files where a size has 32 bits.
WASM_TESTS = $(addprefix core/,$(PINNED_TESTS) matte_paths mesh rays render tiles) \
	$(addprefix codec/,vox_encode vox_refusals vox_scene)

.PHONY: wasm test-wasm bench-wasm

wasm: ## Build the core and its codecs as WebAssembly libraries, in build/wasm
	@scripts/install-packages build wasm
	$(WASM_CONFIGURE)
	$(WASM_COMPILE) --target karst karst-codec

test-wasm: wasm ## Run the tests of the kernels, the codecs and pinned bits under Node; WASM_TESTS names others
	$(WASM_COMPILE) --target $(subst /,-,$(WASM_TESTS:%=test-%))
	$(CTEST) build/wasm --tests-regex "^($$(echo $(WASM_TESTS) | tr ' ' '|'))$$"

bench-wasm: wasm ## Time camera rays with each kernel under Node
	$(WASM_COMPILE) --target time-rays
	node --no-experimental-fetch build/wasm/tests/wasm/time-rays.js
