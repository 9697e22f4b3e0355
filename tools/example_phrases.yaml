# What tools/make_example.py writes its abstracts from. "long form = SHORT" is an acronym.
# The GO ids and names are real; the definitions are paraphrased.
# A gene gets a `specific` term only if its first abstract states it. The rest are left to be suggested.
topics:
  - class: [GO:0007049, cell cycle, The ordered events by which a cell copies its genome and divides.]
    children:
      - [GO:0000278, mitotic cell cycle, A cell cycle in which the spindle separates sister chromatids.]
      - [GO:0051321, meiotic cell cycle, A cell cycle with recombination that halves the chromosome number.]
    specific:
      - [GO:0007062, sister chromatid cohesion]
      - [GO:0051225, spindle assembly]
      - [GO:0051298, centrosome duplication]
    process: [chromosome segregation, spindle assembly, DNA replication, cell division, mitotic exit,
      sister chromatid cohesion, meiotic recombination, cell cycle progression, centrosome duplication]
    actor: [cyclin-dependent kinase = CDK, anaphase-promoting complex = APC, checkpoint kinase,
      origin recognition complex = ORC, cohesin ring, motor protein, mitotic cyclin]
    place: [spindle pole body = SPB, mitotic spindle, replication fork, nuclear envelope, kinetochore]
    treatment: [nocodazole treatment, hydroxyurea exposure, gamma irradiation, tubulin depletion]
    defect: [metaphase arrest, chromosome loss, spindle defects, tumour growth, tumor growth]
  - class: [GO:0006810, transport, "Directed movement of substances into, out of or within a cell."]
    children:
      - [GO:0006811, ion transport, Movement of ions across a membrane by a channel or a pump.]
      - [GO:0015031, protein transport, "Movement of proteins by vesicles, secretion or nuclear import."]
    specific:
      - [GO:0006906, vesicle fusion]
      - [GO:0009306, protein secretion]
      - [GO:0006826, iron ion transport]
    process: [glucose uptake, vesicle fusion, protein secretion, nuclear import, iron transport,
      membrane trafficking, Ca<sup>2+</sup> influx, receptor recycling, amino acid uptake]
    actor: [nuclear pore complex = NPC, signal recognition particle = SRP, potassium channel,
      proton pump, cargo receptor, glucose transporter, coat protein]
    place: [endoplasmic reticulum = ER, plasma membrane, Golgi apparatus, early endosome, cell surface]
    treatment: [brefeldin treatment, zinc depletion, sodium loading, insulin stimulation]
    defect: [vesicle accumulation, iron deficiency, secretion defects, membrane damage, kidney failure]
  - class: [GO:0006950, response to stress, A change in a cell's activity caused by harmful conditions.]
    children:
      - [GO:0006979, response to oxidative stress, A response to peroxide or other reactive oxygen species.]
      - [GO:0009408, response to heat, "A response to high temperature, such as chaperone synthesis."]
    specific:
      - [GO:0006281, DNA repair]
      - [GO:0034620, cellular response to unfolded protein]
    process: [heat tolerance, DNA repair, protein folding, peroxide detoxification, stress signalling,
      stress signaling, glutathione synthesis, unfolded protein response = UPR, drug resistance]
    actor: [heat shock protein = HSP, superoxide dismutase = SOD, molecular chaperone,
      mitogen-activated protein kinase = MAPK, nuclear factor kappa B = NF-κB, NF-kappaB, stress sensor]
    place: [stress granule, cell wall, mitochondrial matrix, damaged chromatin]
    treatment: [heat shock, oxidative stress, osmotic shock, cadmium exposure, ultraviolet irradiation]
    defect: [protein aggregation, cell death, DNA damage, lipid peroxidation, liver injury]
  - class: [GO:0006914, autophagy, Digestion of a cell's own parts in the lysosome or vacuole.]
    children:
      - [GO:0016236, macroautophagy, Autophagy in which an autophagosome encloses cytoplasm on starvation.]
      - [GO:0000422, autophagy of mitochondrion, Selective degradation of damaged mitochondria.]
    specific:
      - [GO:0000045, autophagosome assembly]
      - [GO:0061912, selective autophagy]
    process: [autophagosome formation, protein degradation, organelle turnover, autophagic flux,
      selective autophagy, nutrient sensing, lysosome acidification]
    actor: [target of rapamycin = TOR, phosphatidylinositol 3-kinase = PI3K, ubiquitin ligase,
      autophagy receptor, vacuolar protease, scaffold protein]
    place: [phagophore assembly site = PAS, isolation membrane, vacuole lumen, lysosome membrane]
    treatment: [nitrogen starvation, rapamycin treatment, serum withdrawal, chloroquine therapy]
    defect: [muscle atrophy, vacuole fragmentation, neuron loss, glycogen accumulation]
  - class: [GO:0006629, lipid metabolic process, The reactions that make and break down lipids.]
    children:
      - [GO:0006631, fatty acid metabolic process, Synthesis and oxidation of fatty acids.]
      - [GO:0016125, sterol metabolic process, Synthesis and breakdown of cholesterol and other sterols.]
    specific:
      - [GO:0019395, fatty acid oxidation]
      - [GO:0016126, sterol biosynthetic process]
    process: [fatty acid oxidation, sterol synthesis, lipid storage, cholesterol metabolism,
      phospholipid remodelling, bile production]
    actor: [fatty acid synthase = FAS, low-density lipoprotein = LDL, acyl carrier protein = ACP,
      hormone receptor, lipase inhibitor]
    place: [lipid droplet, adipose tissue, liver cell, peroxisome membrane]
    treatment: [statin therapy, oleate feeding, calorie restriction, ethanol exposure]
    defect: [insulin resistance, weight gain, heart disease, enzyme deficiency]
shared:
  method: [polymerase chain reaction = PCR, mass spectrometry = MS, electron microscopy = EM,
    chromatin immunoprecipitation = ChIP, RNA interference = RNAi, flow cytometry, sequence analysis,
    fluorescence microscopy, gel electrophoresis, two-dimensional electrophoresis]
  measure: [gene expression, expression of genes, growth rate, survival rate, kinase activity,
    protein stability, mRNA abundance, oxygen consumption, cell size, promoter activity]
  sample: [yeast cells, skin fibroblasts, mouse embryos, blood samples, tumour biopsies, stem cells,
    cancer patients, bone marrow, cell cultures, rat hepatocytes]
titles:
  - "{gene} controls {process} in {sample}"
  - "A role for {gene} at the {place} during {treatment}"
  - "Loss of {gene} causes {defect}"
  - "The {actor} requires {gene} for {process}"
background:
  - "The {place} is central to {process}, but its regulation is poorly understood."
  - "In {sample}, {treatment} often leads to {defect}."
  - "Little is known about how the {actor} promotes {process}."
methods:
  - "We studied <i>{gene}</i> in {sample} by {method}."
  - "We used {method} to follow {measure} in strain {strain} after {treatment}."
  - "A screen by {method} identified {gene} (n = {number})."
results:
  - "{gene} binds the {actor} at the {place}."
  - "Deletion of {gene} impaired {process} and reduced {measure} by {number}%."
  - "After {treatment}, {alias} moved to the {place}."
  - "Cells that lack {gene} showed {defect} (p &lt; 0.05)."
  - "The {actor} was needed for {process} but not for {measure}."
  - "Overexpression of {partner} restored {process} in these mutants."
  - "{gene}-dependent {process} declined in {sample}."
conclusions:
  - "These findings link {gene} to {process}."
  - "We propose that the {actor} and {gene} together prevent {defect}."
  - "Thus {process} depends on the {place}."
