# The web page. See docs/web.md.

WEB_MAX_GZIPPED_BYTES = 600000
# These are the last versions that run on Debian 12's Node.
WEB_INSTALL = scripts/install-npm build/web-tools \
	typescript@5.9.3 @types/node@18.19.130 eslint@9.39.1 @eslint/js@9.39.1 playwright-core@1.56.1
WEB_MODULES = $(CURDIR)/build/web-tools/node_modules

.PHONY: web lint-web test-web

web: ## Build the web page as the static folder build/web
	@scripts/install-packages build wasm
	$(WASM_CONFIGURE)
	$(WASM_COMPILE) --target karst-web
	rm -rf build/web
	mkdir build/web
	cp $(filter-out %.ts %.json,$(wildcard apps/web/page/*)) $(addprefix build/wasm/apps/web/karst.,js wasm) build/web
	@size=$$(gzip -c build/web/karst.wasm | wc -c); \
	echo "karst.wasm is $$size bytes gzipped, of at most $(WEB_MAX_GZIPPED_BYTES)."; \
	[ "$$size" -le $(WEB_MAX_GZIPPED_BYTES) ]
	@echo "Serve it with: python3 -m http.server --bind 127.0.0.1 --directory build/web 8000"
	@echo "Then open http://127.0.0.1:8000/"

lint-web: ## Check the types and the style of the page's JavaScript, and of its tests
	@scripts/install-packages browser
	@$(WEB_INSTALL)
	$(WEB_MODULES)/.bin/tsc --project apps/web/page
	$(WEB_MODULES)/.bin/tsc --project tests/web
	NODE_PATH=$(WEB_MODULES) $(WEB_MODULES)/.bin/eslint --config apps/web/eslint.config.cjs --max-warnings 0 apps/web tests/web

test-web: web ## Drive the page in headless Chromium; KARST_SHOTS names a folder for screenshots
	@scripts/install-packages browser
	@$(WEB_INSTALL)
	NODE_PATH=$(WEB_MODULES) node tests/web/page.mjs build/web $(firstword $(KARST) $(wildcard $(BUILD)/karst build/asan/karst))
	$(if $(KARST_SHOTS),NODE_PATH=$(WEB_MODULES) node tests/web/shots.mjs build/web '$(KARST_SHOTS)')
