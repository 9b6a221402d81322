"""From trees to typed kernel terms, given what is known of the letters."""
