# The core on other systems.

.PHONY: test-arm

# Emulation is slow, so these are the tests of code that differs on Arm, and of bits that must not.
ARM_TESTS = block_rays generate grid_hash karst_file mesh physics_pinned physics_pinned_blasts physics_pinned_walks rays read render stream_pinned tiles
ARM_PATTERN = $(shell echo $(ARM_TESTS) | tr ' ' '|')

test-arm: ## Run the tests of the NEON kernels and of pinned bits under qemu-user
	@scripts/install-packages build arm
	$(CONFIGURE) build/arm $(ARM)
	$(COMPILE) build/arm --target $(ARM_TESTS:%=test-core-%)
	$(CTEST) build/arm --tests-regex 'core/($(ARM_PATTERN))$$'
