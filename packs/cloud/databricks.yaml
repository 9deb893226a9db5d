schema_version: 2
id: cloud.databricks
name: Databricks
description: Files, workspace folders, Unity Catalog objects, bundles and jobs.

programs:
  databricks:
    options: -p|--profile= -t|--target= -o|--output= --debug -r|--recursive
    harmless: [-h]
  dbfs:
    same_as: databricks fs

rules:
  - name: fs-remove-recursive
    severity: critical
    group: cloud.databricks
    match: {program: databricks, command: fs rm, flags: -r}
    reason: Deletes the folder with every file beneath it, and DBFS has no trash.
    advice: List the folder with databricks fs ls, and leave its deletion to the user.
    blocks: ["databricks fs rm -r dbfs:/warehouse/events", "dbfs rm --recursive dbfs:/mnt/raw"]
    allows: ["databricks fs rm dbfs:/tmp/one.csv"]

  - name: workspace-delete-recursive
    severity: critical
    group: cloud.databricks
    match: {program: databricks, command: workspace delete|rm, flags: -r}
    reason: Deletes the folder with all its notebooks, without using the trash.
    advice: Save it with databricks workspace export-dir, and leave the deletion to the user.
    blocks: [databricks workspace delete /Shared/etl --recursive]
    allows: [databricks workspace delete /Shared/etl/scratch]

  - name: catalog-delete
    severity: critical
    group: cloud.databricks
    match:
      program: databricks
      command:
        - catalogs|schemas|tables|volumes|metastores|registered-models delete
        - unity-catalog catalogs|schemas|tables|metastores delete
        - vector-search-indexes delete-index
        - database delete-database-instance
        - pipelines delete
        - account workspaces|metastores delete
    reason: Deletes the object with the managed data beneath it.
    advice: List what it holds, and leave its deletion to the user.
    blocks: [databricks catalogs delete main --force, databricks -p prod tables delete main.sales.orders]
    allows: [databricks tables get main.sales.orders]

  - name: bundle-destroy
    severity: critical
    group: cloud.databricks
    match: {program: databricks, command: bundle|pipelines destroy}
    reason: Deletes all that the bundle deployed, with the data of its pipelines, schemas and volumes.
    advice: List the deployed resources, and leave their deletion to the user.
    blocks: [databricks bundle destroy -t prod --auto-approve]
    allows: [databricks bundle deploy -t prod]

  - name: secret-scope-delete
    severity: critical
    group: cloud.databricks
    match: {program: databricks, command: secrets delete-scope}
    reason: Deletes the scope with every secret in it.
    advice: List its secrets, and leave the scope's deletion to the user.
    blocks: [databricks secrets delete-scope prod]
    allows: [databricks secrets list-secrets prod]

  - name: resource-delete
    severity: high
    group: cloud.databricks
    match:
      - {program: databricks, command: clusters permanent-delete}
      - {program: databricks, command: jobs|warehouses|repos|apps|serving-endpoints|instance-pools|cluster-policies|workspace|secrets|fs delete|delete-secret|rm}
    reason: Deletes the resource with its configuration and history.
    advice: Save its description with the matching get command first.
    blocks: [databricks jobs delete 42, databricks clusters permanent-delete 42]
    # For a cluster, delete only stops it.
    allows: [databricks clusters delete 42]
