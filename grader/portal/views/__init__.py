"""The pages and forms. Each module declares its `routes`, all for one role."""
