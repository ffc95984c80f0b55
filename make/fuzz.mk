# Fuzzing. See docs/building.md.

.PHONY: fuzz

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?=
FUZZ_CORPUS ?= build/fuzz/corpus

FUZZ = $(CHECKED) $(CLANG) -DKARST_SANITIZE=address,undefined,fuzzer-no-link -DKARST_BUILD_GPU=OFF \
	-DKARST_BUILD_STUDIO=OFF -DCMAKE_C_FLAGS='-O1 -g1 -fsanitize-coverage-ignorelist=$(CURDIR)/tests/fuzz/engine/uncovered.txt'

fuzz: ## Fuzz each parser under ASan and UBSan for FUZZ_SECONDS; FUZZ_TARGETS names some
	@scripts/install-packages build test clang
	$(CONFIGURE) build/fuzz $(FUZZ)
	$(COMPILE) build/fuzz --target karst-fuzz
	scripts/fuzz build/fuzz/karst-fuzz $(FUZZ_CORPUS) $(FUZZ_SECONDS) $(FUZZ_TARGETS)
