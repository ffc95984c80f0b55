# The stress tests at full length. See docs/building.md.

SOAK_SECONDS ?= 600

.PHONY: soak limits

define BUILD_STRESS_TEST
	@scripts/install-packages build test
	$(CONFIGURE) $(BUILD) -DKARST_BUILD_TESTS=ON
	$(COMPILE) $(BUILD) --target test-stress-$@
endef

soak: ## Play for SOAK_SECONDS (600), and check for flat memory and a world equal to its replay
	$(BUILD_STRESS_TEST)
	SOAK_SECONDS=$(SOAK_SECONDS) $(BUILD)/tests/stress/soak

limits: ## Time the refusal of each stated limit under a memory cap of 1 GiB
	$(BUILD_STRESS_TEST)
	$(BUILD)/tests/stress/limits --time
