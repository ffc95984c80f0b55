# The core as WebAssembly.

# Debian's emcc needs Debian's Node modules, which a Node from elsewhere does not look for.
# Its cache comes built and frozen, so nothing is written outside build/.
WASM_ENV = NODE_PATH=/usr/share/nodejs
WASM = -DKARST_BUILD_TESTS=ON -DKARST_WERROR=ON -DKARST_BUILD_IO=OFF --toolchain cmake/wasm32.cmake
WASM_CONFIGURE = $(WASM_ENV) $(CONFIGURE) build/wasm $(WASM)
WASM_COMPILE = $(WASM_ENV) $(COMPILE) build/wasm

.PHONY: wasm

wasm: ## Build the core and its codecs as WebAssembly libraries, in build/wasm
	@scripts/install-packages build wasm
	$(WASM_CONFIGURE)
	$(WASM_COMPILE) --target karst karst-codec
