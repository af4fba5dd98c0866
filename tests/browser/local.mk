EXTRA_DIST += $(wildcard $(srcdir)/tests/browser/*.sh $(srcdir)/tests/browser/*.py)
