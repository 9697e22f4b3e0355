-- From the views in tables.py to the explorer's tables. Each `all_` table numbers its rows from 0.
-- A column whose name starts with `_` serves the page only, and is left out of saved files.

CREATE TEMP MACRO listed(cell) AS string_split(nullif(cell, ''), '|');

-- The newest first, so that a row's year follows from the number of abstracts per year.
CREATE TEMP TABLE all_abstracts AS
SELECT id, year, (row_number() OVER (ORDER BY year DESC, try_cast(id AS BIGINT) DESC, id) - 1)::INT AS row
FROM corpus;

-- The words that stood for each gene and concept, the commonest first.
CREATE TEMP TABLE written AS
SELECT kind, id, list(text ORDER BY count DESC, text) AS written
FROM (SELECT kind, id, text, count(*) AS count FROM spans WHERE kind IN ('gene', 'concept') GROUP BY ALL)
GROUP BY kind, id;

CREATE TEMP TABLE named_concepts AS
SELECT id FROM concepts UNION SELECT mesh FROM terms UNION SELECT unnest(listed(broader)) FROM terms;

-- Nine in ten of MeSH's records are supplementary (C000002), and those are nobody's parent.
CREATE TEMP TABLE records AS
FROM vocabulary WHERE preferred AND (id NOT BETWEEN 'C0' AND 'C:' OR id IN (FROM named_concepts));

CREATE TEMP TABLE all_terms AS
SELECT terms.place + 1 AS rank, term AS id, nullif(terms.type, '') AS type, score, c_value, frequency,
    documents, alone, specificity, trend, mesh, mesh_heading, listed(broader) AS broader,
    listed(variants) AS variants, records.id AS _parent, records.name AS _parent_name, terms.place AS row
FROM terms LEFT JOIN records ON records.id = split_part(broader, '|', 1);

-- The concepts that the corpus names or that terms point to, and all above them.
CREATE TEMP TABLE all_concepts AS
WITH RECURSIVE
links AS MATERIALIZED (SELECT id, unnest(parents) AS parent FROM records),
used(id) AS (FROM named_concepts UNION SELECT parent FROM used JOIN links USING (id))
SELECT id, records.name, records.type, coalesce(documents, 0) AS documents,
    coalesce(mentions, 0) AS mentions, coalesce(new_terms, 0) AS new_terms, written, synonyms, parents,
    tree_numbers, _terms,
    usual_name(records.name, written[1]) AS _usual,
    row_number() OVER (ORDER BY documents DESC, records.name, id) - 1 AS row
FROM records SEMI JOIN used USING (id)
LEFT JOIN (SELECT id, entry_terms AS synonyms FROM mesh) USING (id)
LEFT JOIN concepts USING (id)
LEFT JOIN (FROM written WHERE kind = 'concept') USING (id)
LEFT JOIN (SELECT mesh AS id, list(id ORDER BY row) AS _terms FROM all_terms WHERE mesh != '' GROUP BY 1) USING (id)
LEFT JOIN (SELECT _parent AS id, count(*)::INT AS new_terms FROM all_terms GROUP BY 1) USING (id);

CREATE TEMP TABLE all_acronyms AS
SELECT short || ' = ' || lower(long) AS id, min(short) AS short, max(long) AS long,
    count(DISTINCT document)::INT AS documents,
    row_number() OVER (ORDER BY count(DISTINCT document) DESC, min(short), max(long)) - 1 AS row
FROM acronyms GROUP BY 1;

CREATE TEMP TABLE all_compounds AS
SELECT compound AS id, * EXCLUDE (compound, place), place AS row FROM compounds;

CREATE TEMP TABLE all_relations AS
SELECT relation, definition, example, coalesce(compounds, 0) AS compounds,
    row_number() OVER (ORDER BY compounds DESC, relation) - 1 AS row
FROM definitions
FULL JOIN (SELECT relation, count(*)::INT AS compounds FROM compounds GROUP BY relation) USING (relation);

CREATE TEMP TABLE all_genes AS
WITH genes AS (
    SELECT gene, min(symbol) AS symbol, nullif(min(full_name), '') AS description,
        list(alias ORDER BY place) FILTER (alias != gene) AS aliases
    FROM gene_names GROUP BY gene
)
SELECT gene AS id, coalesce(nullif(symbol, ''), gene) AS name, description, aliases, written,
    coalesce(documents, 0) AS documents, coalesce(mentions, 0) AS mentions,
    -- Without labels, nothing is known about any gene's annotations.
    CASE WHEN EXISTS (FROM gene_annotations) THEN coalesce(annotations, 0) END AS gene_annotations,
    _refused, row_number() OVER (ORDER BY documents DESC, symbol, gene) - 1 AS row
FROM genes
LEFT JOIN (SELECT id AS gene, written FROM written WHERE kind = 'gene') USING (gene)
LEFT JOIN (
    SELECT gene, count(DISTINCT document)::INT AS documents, count(*)::INT AS mentions FROM mentions GROUP BY gene
) USING (gene)
LEFT JOIN (SELECT gene, count(DISTINCT term)::INT AS annotations FROM gene_annotations GROUP BY gene) USING (gene)
LEFT JOIN (SELECT gene, count(*)::INT AS _refused FROM aliases WHERE status = 'refused' GROUP BY gene) USING (gene);

-- The terms that are annotated, suggested or a class, and all above them. Plain labels count too.
CREATE TEMP TABLE all_go_terms AS
WITH RECURSIVE
links AS MATERIALIZED (SELECT term, unnest(parents) AS parent FROM ontology),
used(term) AS (
    (SELECT term FROM gene_annotations UNION SELECT term FROM go_suggestions UNION SELECT term FROM classes)
    UNION SELECT parent FROM used JOIN links USING (term)
)
SELECT term AS id, coalesce(name, term) AS name, nullif(aspect, '') AS aspect, coalesce(genes, 0) AS genes,
    coalesce(suggestions, 0) AS suggestions, definition, synonyms, parents, _children, _class,
    row_number() OVER (ORDER BY suggestions DESC, genes DESC, term) - 1 AS row
FROM used LEFT JOIN ontology USING (term)
LEFT JOIN (SELECT term, count(DISTINCT gene)::INT AS genes FROM gene_annotations WHERE NOT negated GROUP BY term) USING (term)
LEFT JOIN (SELECT term, count(*)::INT AS suggestions FROM go_suggestions GROUP BY term) USING (term)
LEFT JOIN (SELECT term, min(class) AS _class FROM classes GROUP BY term) USING (term)
LEFT JOIN (
    SELECT parent AS term, list(term ORDER BY term) AS _children FROM links SEMI JOIN used USING (term) GROUP BY parent
) USING (term)
WHERE term != '';

CREATE TEMP VIEW all_annotations AS
SELECT gene, all_genes.name AS symbol, term, all_go_terms.name, all_go_terms.aspect, evidence, negated,
    row_number() OVER (ORDER BY all_genes.row, all_go_terms.aspect DESC, all_go_terms.name, term, negated) AS row
FROM (
    SELECT gene, term, negated, nullif(array_to_string(list_sort(list(DISTINCT evidence)), ', '), '') AS evidence
    FROM gene_annotations GROUP BY ALL
)
JOIN all_genes ON all_genes.id = gene JOIN all_go_terms ON all_go_terms.id = term;

CREATE TEMP VIEW all_decisions AS
SELECT gene, term, decision, all_genes.name AS symbol, ontology.name, decisions.place AS row
FROM decisions LEFT JOIN all_genes ON all_genes.id = gene LEFT JOIN ontology USING (term);

CREATE TEMP TABLE entities AS
WITH listed AS (
    SELECT 0 AS turn, 'gene' AS kind, row, id, name, documents, list_concat(written, aliases) AS others FROM all_genes
    UNION ALL SELECT 1, 'concept', row, id, name, documents, list_concat(written, synonyms) FROM all_concepts
    UNION ALL SELECT 2, 'term', row, id, id, documents, variants FROM all_terms
    UNION ALL SELECT 3, 'compound', row, id, id, documents, NULL FROM all_compounds
    UNION ALL SELECT 4, 'acronym', row, id, short || ' (' || long || ')', documents, [short] FROM all_acronyms
    UNION ALL SELECT 5, 'go', row, id, name, 0, synonyms FROM all_go_terms
    UNION ALL SELECT 6, 'abstract', row, id, id, 0, NULL FROM all_abstracts
),
firsts AS (SELECT turn, sum(count(*)) OVER (ORDER BY turn) - count(*) AS first FROM listed GROUP BY turn)
SELECT (first + row)::INT AS entity, kind, id, name, coalesce(documents, 0) AS documents, others
FROM listed JOIN firsts USING (turn);

-- Every span, as numbers. An acronym's span has its meaning as id, and may be a plural.
CREATE TEMP TABLE found AS
WITH defined AS (
    SELECT document, meaning AS id, rtrim(short, 's') AS stem, min(short || ' = ' || lower(long)) AS acronym
    FROM acronyms GROUP BY ALL
),
named AS (
    SELECT document, start, "end", kind, id FROM spans WHERE kind IN ('gene', 'concept')
    UNION ALL
    SELECT document, start, "end", kind, id FROM occurrences
    UNION ALL
    SELECT document, start, "end", kind, acronym
    FROM (SELECT *, rtrim(text, 's') AS stem FROM spans WHERE kind = 'acronym') JOIN defined USING (document, id, stem)
)
SELECT all_abstracts.row AS document, start, least("end" - start, 65535)::USMALLINT AS length, entity
FROM named JOIN entities USING (kind, id) JOIN all_abstracts ON all_abstracts.id = named.document;

-- Must fold text just as static/search.js does.
CREATE TEMP MACRO search_words(text) AS
trim(regexp_replace(spelled_out(lower(strip_accents(text))), '[^\pL\pN]+', ' ', 'g'));

-- An entity's own name has a key for each word: that word and all after it, without spaces. So have
-- the other names of a mentioned gene. The rest are found by their beginning.
CREATE TEMP MACRO search_keys(key_length) AS TABLE
WITH named AS (
    SELECT *, list_concat([name], if(kind = 'acronym', [], [id]), others) AS texts,
        list_transform(texts, lambda text: lower(text)) AS lowered
    FROM entities
),
each_text AS (
    SELECT entity, kind, id, name, documents,
        unnest(list_filter(texts, lambda text, i: list_position(lowered, lower(text)) = i)) AS text
    FROM named
),
described AS (
    SELECT *, text = name OR (kind = 'gene' AND documents > 0) AS by_word,
        string_split(search_words(text), ' ') AS words
    FROM each_text
),
starts AS (
    SELECT *, unnest(generate_series(1, if(by_word, least(len(words), 12), 1))) AS start FROM described
)
SELECT left(array_to_string(words[start:], ''), key_length) AS key, entity, start = 1 AS whole, text,
    nullif(starts.name, text) AS name, nullif(id, starts.name) AS id, documents
FROM starts WHERE words[1] != '';
