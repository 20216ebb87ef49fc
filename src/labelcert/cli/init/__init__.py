"""Adding labelcert to a project, or making one."""
