# In: corpora and models. Out: the tables and figures of the optional sections, as pipeline/sections.py lists them.

SECTION_TABLES = [path for stage in STAGES if not stage.name.startswith("draw_") for path in stage.outputs]
SECTION_FILES = [path for stage in STAGES for path in [*stage.outputs, *stage.folders]]

for stage in STAGES:

    rule:
        name:
            stage.name
        input:
            stage.inputs,
        output:
            reported(stage.outputs),
            [directory(folder) for folder in stage.folders],
        log:
            layout.log(stage.name),
        localrule: stage.name.startswith("draw_")
        conda:
            ENVIRONMENT
        resources:
            **needs(stage.planned),
        params:
            **job(stage.planned),
        message:
            stage.message
        run:
            workers.run(params.job, log[0], conda_env)
