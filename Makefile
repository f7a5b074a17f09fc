PYTHON ?= python3
DATA ?= data
DEVICE ?= cpu
BUILD ?= build
RUN := .venv/bin
DEV := .venv-dev/bin
CORPUS = --corpus $(DATA)/corpora

.PHONY: demo test bench features peers scores corrections annotations punctuation experiments teacher model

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

features: $(DEV)/.installed
	$(DEV)/python -m benchmarks.features $(DATA)

peers: $(DEV)/.installed
	$(DEV)/pip install --quiet --disable-pip-version-check --editable '.[peers]'
	$(DEV)/python -m benchmarks.peers $(DATA) $(if $(PKUSEG_MODEL),--pkuseg-model $(PKUSEG_MODEL))

scores: $(DEV)/.installed
	$(DEV)/python -m benchmarks.accuracy $(DATA)
	$(DEV)/python -m benchmarks.eras $(DATA)

corrections: $(DEV)/.installed
	$(DEV)/python -m benchmarks.corrections $(DATA)

annotations: $(DEV)/.installed
	$(DEV)/python -m benchmarks.annotations $(DATA)

punctuation: $(DEV)/.installed
	$(DEV)/python -m benchmarks.punctuation $(DATA)

# $(call lexicon,ERAS[:NAME],FILES): lists under one NAME are pooled.
lexicon = $(foreach name,$(2),--lexicon $(1)=$(DATA)/lexicons/$(name).txt)
comma = ,
HISTORICAL = ancient,middle,near-ancient
MODERN_LEXICONS = $(call lexicon,modern,jieba msr-training-words pku-training-words chengyu)
LEXICONS = $(call lexicon,$(HISTORICAL),sinica-ancient sinica-middle sinica-near-ancient jiayan) \
	$(call lexicon,$(HISTORICAL):people,cbdb-persons dila-persons thuocl-lishimingren) \
	$(call lexicon,$(HISTORICAL):places,cbdb-places dila-reigns) \
	$(MODERN_LEXICONS) $(call lexicon,modern,cc-cedict) \
	$(call lexicon,modern:terms,$(addprefix thuocl-,animal car finance food it medical))
VARIANTS = $(addprefix --variants $(DATA)/lexicons/,unihan-variants.tsv cbeta-variants.txt yitizi-variants.tsv)
GOLD = $(CORPUS) --corpus modern:general=$(DATA)/tagged/modern/lcmc.train.txt $(NAMES)
NAMES = $(foreach name,chisiec c-clue monks,--corpus middle:sinica=$(DATA)/names/historical/$(name).train.jsonl) \
	$(foreach name,cluener shop,--corpus modern:general=$(DATA)/names/modern/$(name).train.jsonl)
RAW = --raw $(DATA)/raw --raw middle=$(DATA)/books/literary --raw middle=$(DATA)/books/verse \
	--raw near-ancient=$(DATA)/books/vernacular
TRAIN = $(DEV)/crosswise train $(GOLD) --config recipes/$(@F).toml --device $(DEVICE) --resume -o $@

$(BUILD)/dicts-paper: | $(DEV)/.installed
	$(DEV)/crosswise build-dict $(CORPUS) -o $@ $(call lexicon,ancient$(comma)middle,jiayan) $(MODERN_LEXICONS) \
		$(foreach era,ancient middle near-ancient,$(call lexicon,$(era),sinica-$(era)))

EXPERIMENTS = $(DEV)/crosswise experiments $(CORPUS) --raw $(DATA)/raw --dicts $< --device $(DEVICE) -o $(BUILD)/experiments
experiments: $(BUILD)/dicts-paper
	$(EXPERIMENTS) --config recipes/experiments.toml
	$(EXPERIMENTS) --config recipes/experiments.toml --encoder bilstm --only no-memory --only full
	$(EXPERIMENTS) --config recipes/experiments.toml --encoder transformer --only no-memory --only full

BUILD_DICT = $(DEV)/crosswise build-dict $(GOLD) $(RAW) --ngrams 0 $(VARIANTS) $(LEXICONS) -o $@
$(BUILD)/dicts-referee: | $(DEV)/.installed
	$(BUILD_DICT)

$(BUILD)/dicts: | $(DEV)/.installed
	$(BUILD_DICT) --short-names

teacher: $(BUILD)/release-0.2 $(BUILD)/scout $(BUILD)/referee

# That release distilled hours of BERT's labels, which it passes on in seconds.
$(BUILD)/release-0.2:
	mkdir -p $@.partial
	git archive 6dd315e:models/default | tar -x -C $@.partial
	git archive 6dd315e dicts | tar -x -C $@.partial
	mv $@.partial $@

$(BUILD)/scout: | $(BUILD)/dicts
	$(TRAIN) --dicts $(BUILD)/dicts

# Each of these is a model with one part more, which `crosswise attach` gives to any other.
$(BUILD)/tagger: | $(BUILD)/student
	$(DEV)/crosswise train-tagger -m $(BUILD)/student --config recipes/tagger.toml -o $@ \
		--corpus $(DATA)/tagged $(NAMES) --raw $(DATA)/raw \
		$(call lexicon,people,cbdb-persons dila-persons thuocl-lishimingren) \
		$(call lexicon,places,cbdb-places thuocl-diming) $(call lexicon,idioms,chengyu) \
		$(call lexicon,jieba,jieba) $(call lexicon,common,cc-cedict) \
		$(call lexicon,classical,jiayan cbdb-offices buddhist-terms) \
		$(call lexicon,sinica,sinica-ancient sinica-middle sinica-near-ancient)

PUNCTUATE = $(DEV)/crosswise train-punctuator --device $(DEVICE) --resume -o $@ \
	$(DATA)/books $(addprefix $(DATA)/raw/,ancient middle near-ancient) --modern $(DATA)/raw/modern

$(BUILD)/punctuator-start: | $(BUILD)/scout
	$(PUNCTUATE) --config recipes/punctuator-start.toml -m $(BUILD)/scout

$(BUILD)/punctuator: | $(BUILD)/punctuator-start
	$(PUNCTUATE) --config recipes/punctuator.toml --init $(BUILD)/punctuator-start

$(BUILD)/idf: | $(BUILD)/scout
	$(DEV)/crosswise build-idf -m $(BUILD)/scout --raw $(DATA)/raw -o $@

$(BUILD)/referee: | $(BUILD)/dicts-referee
	$(TRAIN) --dicts $(BUILD)/dicts-referee

$(BUILD)/student: | $(BUILD)/dicts $(BUILD)/release-0.2 $(BUILD)/scout $(BUILD)/referee
	$(TRAIN) $(RAW) --dicts $(BUILD)/dicts --labels $(BUILD)/labels \
		--teacher $(BUILD)/release-0.2 --teacher $(BUILD)/scout --referee $(BUILD)/referee

$(BUILD)/renamed: | $(BUILD)/student
	$(TRAIN) $(RAW) --init $(BUILD)/student --teacher $(BUILD)/student --labels $(BUILD)/own-labels

model: $(BUILD)/renamed $(BUILD)/tagger $(BUILD)/idf $(BUILD)/punctuator
	mkdir -p dicts models/default
	cp $</dicts/* dicts/
	cp $</*.json $</*.safetensors models/default/
	$(DEV)/crosswise attach models/default tagger=$(BUILD)/tagger idf=$(BUILD)/idf punctuator=$(BUILD)/punctuator
