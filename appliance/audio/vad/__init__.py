"""Voice activity detection that holds while the loudspeaker is playing."""
