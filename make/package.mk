# Installing and packaging. See docs/installing.md.

PREFIX ?= /usr/local
PYTHON_SOURCES = $(shell find examples scripts tests -name '*.py')

.PHONY: install package test-install lint-python

install: all ## Install under PREFIX (/usr/local), inside DESTDIR if that is set
	DESTDIR='$(DESTDIR)' cmake --install $(BUILD) --prefix '$(PREFIX)'
	@if [ -z '$(DESTDIR)' ] && [ "$$(id -u)" = 0 ] && [ "$$(uname)" = Linux ]; then PATH="$$PATH:/sbin" ldconfig; fi

package: all ## Make a .deb and a source archive in build/package
	@scripts/install-packages package
	rm -rf $(BUILD)/package && mkdir $(BUILD)/package
	packaging/make-deb $(BUILD) $(BUILD)/package
	packaging/make-source $(BUILD)/package

test-install: package ## Use the .deb, the installed libraries and the source archive from outside the checkout
	@scripts/install-packages test-install
	KARST_BUILD=$(BUILD) python3 -B -m unittest discover --verbose --start-directory tests/install

lint-python: ## Check the Python files' types and style
	@scripts/install-packages lint-python
	mypy --strict --cache-dir $(BUILD)/mypy $(PYTHON_SOURCES)
	flake8 --max-line-length 120 $(PYTHON_SOURCES)
