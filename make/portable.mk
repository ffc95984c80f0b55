# The core and its codecs on other systems. See docs/portability.md.

.PHONY: portable test-arm test-arm-all test-windows test-windows-all

WINDOWS = -DKARST_BUILD_TESTS=ON -DKARST_WERROR=ON -DKARST_BUILD_IO=OFF --toolchain cmake/x86_64-windows.cmake
WITH_WINE = scripts/with-wine build/windows/wine

# Emulation is slow, so the quick targets take the tests of code that differs there, and of bits that must not.
PINNED_TESTS = entities generate grid_hash karst_file physics_pinned physics_pinned_blasts physics_pinned_walks \
	stream_pinned
ARM_TESTS = $(PINNED_TESTS) block_rays matte_paths mesh rays read render tiles
WINDOWS_TESTS = $(PINNED_TESTS) rays render threads
core_pattern = core/($(shell echo $(1) | tr ' ' '|'))$$

portable: test-windows-all test-arm-all ## Run every test of the core and its codecs for Windows and for ARM64

test-arm-all: ## The half of that for ARM64, under qemu-user
	@scripts/install-packages build arm
	$(CONFIGURE) build/arm $(ARM)
	$(COMPILE) build/arm
	$(CTEST) build/arm

test-windows-all: ## The half of that for Windows, under Wine
	@scripts/install-packages build windows
	$(CONFIGURE) build/windows $(WINDOWS)
	$(COMPILE) build/windows
	$(WITH_WINE) $(CTEST) build/windows

test-arm: ## Run the tests of the NEON kernels and of pinned bits under qemu-user
	@scripts/install-packages build arm
	$(CONFIGURE) build/arm $(ARM)
	$(COMPILE) build/arm --target $(ARM_TESTS:%=test-core-%)
	$(CTEST) build/arm --tests-regex '$(call core_pattern,$(ARM_TESTS))'

test-windows: ## Run the tests of the x86 kernels, threads, the DLL and pinned bits under Wine
	@scripts/install-packages build windows
	$(CONFIGURE) build/windows $(WINDOWS)
	$(COMPILE) build/windows --target $(WINDOWS_TESTS:%=test-core-%) test-windows-dll
	$(WITH_WINE) $(CTEST) build/windows --tests-regex '^windows/|$(call core_pattern,$(WINDOWS_TESTS))'
