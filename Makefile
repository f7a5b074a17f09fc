PYTHON ?= python3
DATA ?= data
DEVICE ?= cpu
RUN := .venv/bin
DEV := .venv-dev/bin
CORPUS = --corpus $(DATA)/corpora

.PHONY: demo test bench peers scores experiments teacher model

demo: $(RUN)/.installed
	$(RUN)/crosswise segment $(or $(FILE),examples/sample.txt)

test: $(DEV)/.installed
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports --no-cache
	$(DEV)/pytest

$(RUN)/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(RUN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(DEV)/.installed: pyproject.toml
	$(PYTHON) -m venv .venv-dev
	$(DEV)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@

# DATA may be any text file here. The sample is too short for more than a rough figure.
bench: $(DEV)/.installed
	$(DEV)/python -m benchmarks.speed $(if $(wildcard $(DATA))$(filter-out data,$(DATA)),$(DATA),examples/sample.txt)

peers: $(DEV)/.installed
	$(DEV)/pip install --quiet --disable-pip-version-check --editable '.[peers]'
	$(DEV)/python -m benchmarks.peers $(DATA) $(if $(PKUSEG_MODEL),--pkuseg-model $(PKUSEG_MODEL))

scores: $(DEV)/.installed
	$(DEV)/python -m benchmarks.eras $(DATA)

lexicons = $(foreach era,$(1),$(foreach name,$(2),--lexicon $(era)=$(DATA)/lexicons/$(name).txt))
HISTORICAL = ancient middle near-ancient
SINICA = $(addprefix sinica-,$(HISTORICAL))
MODERN_LEXICONS = $(call lexicons,modern,jieba msr-training-words pku-training-words chengyu)

build/dicts-paper: | $(DEV)/.installed
	$(DEV)/crosswise build-dict $(CORPUS) -o $@ $(foreach era,$(HISTORICAL),$(call lexicons,$(era),sinica-$(era))) \
		$(call lexicons,ancient middle,jiayan) $(MODERN_LEXICONS)

build/dicts-student: | $(DEV)/.installed
	$(DEV)/crosswise build-dict $(CORPUS) -o $@ $(call lexicons,$(HISTORICAL),$(SINICA) jiayan) $(MODERN_LEXICONS)

build/dicts-teacher: | $(DEV)/.installed
	$(DEV)/crosswise build-dict $(CORPUS) -o $@ $(MODERN_LEXICONS) \
		$(call lexicons,$(HISTORICAL),$(SINICA) jiayan jieba chengyu thuocl-lishimingren) \
		$(call lexicons,modern,thuocl-diming thuocl-lishimingren)

EXPERIMENTS = $(DEV)/crosswise experiments $(CORPUS) --raw $(DATA)/raw --dicts $< --device $(DEVICE) -o build/experiments
experiments: build/dicts-paper
	$(EXPERIMENTS) --config recipes/experiments.toml
	$(EXPERIMENTS) --config recipes/experiments.toml --encoder bilstm --only no-memory --only full
	$(EXPERIMENTS) --config recipes/experiments.toml --encoder transformer --only no-memory --only full

teacher: build/refined-historical build/teacher-modern

build/teacher-%: | build/dicts-teacher
	$(DEV)/crosswise train $(CORPUS) --dicts build/dicts-teacher --config recipes/teacher-$*.toml \
		--device $(DEVICE) --resume -o $@

build/refined-historical: | build/teacher-historical
	$(DEV)/crosswise train $(CORPUS) --raw $(DATA)/raw --config recipes/refined-historical.toml \
		--init build/teacher-historical --teacher build/teacher-historical --device $(DEVICE) --resume -o $@

build/student: | build/dicts-student build/refined-historical build/teacher-modern
	$(DEV)/crosswise train $(CORPUS) --raw $(DATA)/raw --dicts build/dicts-student --config recipes/student.toml \
		--teacher build/refined-historical --teacher build/teacher-modern --labels build/labels \
		--device $(DEVICE) --resume -o $@

model: build/student
	mkdir -p dicts models/default
	cp $</dicts/* dicts/
	cp $</*.json $</*.safetensors models/default/
