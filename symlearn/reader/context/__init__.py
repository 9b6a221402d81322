"""What a document says: its facts, their scopes, and which of its relations are claims."""
