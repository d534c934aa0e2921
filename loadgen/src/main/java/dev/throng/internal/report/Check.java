package dev.throng.internal.report;

/**
 * How a run did against a threshold.
 *
 * @param observed the figure with its unit, or why there is none
 */
public record Check(Threshold threshold, boolean passed, String observed) {}
