"""Tasks, in an order that is arithmetic on what their owner said."""
