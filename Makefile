# A thin front for CMake. Each target first installs the Debian packages that it lacks. See docs/building.md.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export CMAKE_GENERATOR ?= Ninja

CONFIGURE = cmake -S . --log-level=WARNING --no-warn-unused-cli $(CMAKE_FLAGS) -B
COMPILE = cmake --build
CTEST = ctest --output-on-failure --no-tests=error --parallel $(JOBS) --test-dir
export CMAKE_BUILD_PARALLEL_LEVEL = $(JOBS)

# The checking builds have no build type, so that assertions stay on.
CHECKED = -DKARST_BUILD_TESTS=ON -DKARST_WERROR=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g1'
CLANG = -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld
ASAN = $(CHECKED) $(CLANG) -DKARST_SANITIZE=address,undefined -DKARST_BUILD_BENCH=ON
TSAN = $(CHECKED) $(CLANG) -DKARST_SANITIZE=thread -DKARST_BUILD_IO=OFF
ARM = -DKARST_BUILD_TESTS=ON -DKARST_WERROR=ON -DKARST_BUILD_IO=OFF --toolchain cmake/aarch64-linux.cmake

.PHONY: all demo play test bench docs test-asan test-tsan lint format clean help
.NOTPARALLEL:

all: ## Build the libraries, build/karst and build/examples/*
	@scripts/install-packages build
	$(CONFIGURE) $(BUILD)
	$(COMPILE) $(BUILD)

demo: all ## Render a scene made by code to build/demo.png
	$(BUILD)/karst render builtin:demo -o $(BUILD)/demo.png --size 1600x900 --samples 4

play: all ## Walk through that scene in the studio
	$(BUILD)/karst view builtin:demo --play

test: ## Run the tests and the examples
	@scripts/install-packages build test
	@scripts/install-judges $(BUILD)
	$(CONFIGURE) $(BUILD) -DKARST_BUILD_TESTS=ON
	$(COMPILE) $(BUILD)
	$(CTEST) $(BUILD)

bench: ## Measure speed and size beside the peers; ARGS goes to build/karst-bench
	@scripts/install-packages build bench
	$(CONFIGURE) $(BUILD) -DKARST_BUILD_BENCH=ON
	$(COMPILE) $(BUILD) --target karst-bench
	$(BUILD)/karst-bench $(ARGS)

docs: ## Make the API reference, build/docs/html/index.html
	@scripts/install-packages docs
	scripts/build-api-reference $(BUILD)/docs
	@echo "Open $(BUILD)/docs/html/index.html"

test-asan: ## Build everything with clang, and run the tests under ASan and UBSan
	@scripts/install-packages build test bench clang
	@scripts/install-judges build/asan
	$(CONFIGURE) build/asan $(ASAN)
	$(COMPILE) build/asan
	$(CTEST) build/asan

test-tsan: ## Run the tests of threads under ThreadSanitizer
	@scripts/install-packages build test clang
	$(CONFIGURE) build/tsan $(TSAN)
	$(COMPILE) build/tsan --target test-core-threads test-core-threads_scene test-core-threads_mesh test-core-threads_world
	$(CTEST) build/tsan --tests-regex core/threads

lint: ## Check folder order, the docs, headers, scripts, format and clang-tidy's rules
	@scripts/install-packages build test bench clang arm mingw wasm docs lint
	scripts/self-test
	scripts/check-folders
	scripts/check-snippets
	scripts/check-links
	scripts/check-keys
	scripts/check-headers
	scripts/build-api-reference $(BUILD)/docs
	shellcheck .ci/run scripts/* packaging/make-*
	luacheck --quiet apps docs examples src tests
	scripts/list-sources | xargs clang-format --dry-run --Werror
	$(CONFIGURE) build/asan $(ASAN)
	$(COMPILE) build/asan --target karst-gpu-shaders
	$(CONFIGURE) build/arm $(ARM)
	$(WASM_CONFIGURE)
	scripts/tidy build/asan build/arm build/wasm $(JOBS)

format: ## Format every source file
	@scripts/install-packages lint
	scripts/list-sources | xargs clang-format -i

include make/*.mk

clean: ## Remove build/
	rm -rf build

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
