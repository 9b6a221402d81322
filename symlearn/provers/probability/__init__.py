"""What is peculiar to probability: integrability, laws and independence, events."""
