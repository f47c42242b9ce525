# make run [WORLD=earthlike] [SAMPLE=server]
#
# Builds against the SDK that pkg-config finds: set PKG_CONFIG_PATH to its lib/pkgconfig.
# With none, it builds the library of the checkout that it lies in.

ROOT := ../..
WORLD ?= moonlike
SAMPLE ?= descend
PROFILE ?= release
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -Wall -Wextra

ifeq ($(shell $(PKG_CONFIG) --exists facett 2>/dev/null && echo found),found)
FACETT_FLAGS := $(shell $(PKG_CONFIG) --cflags --libs facett) -Wl,-rpath,$(shell $(PKG_CONFIG) --variable=libdir facett)
else ifneq ($(wildcard $(ROOT)/ffi/Cargo.toml),)
LIBRARY_DIR := $(abspath $(or $(CARGO_TARGET_DIR),$(ROOT)/target))/$(PROFILE:dev=debug)
FACETT_FLAGS := -I$(ROOT)/include -L"$(LIBRARY_DIR)" -lfacett -Wl,-rpath,"$(LIBRARY_DIR)"
CHECKOUT := $(ROOT)/include/facett.h | library
else
$(error pkg-config does not find facett; set PKG_CONFIG_PATH to the SDK's lib/pkgconfig)
endif

all: descend server

descend server: %: %.c $(CHECKOUT)
	$(CC) -std=c11 $(CFLAGS) $< -o $@ $(FACETT_FLAGS) $(LDFLAGS)

run: $(SAMPLE)
	./$(SAMPLE) "$(WORLD)"

library:
	cargo build --package facett-ffi --profile $(PROFILE)

.PHONY: all run library
