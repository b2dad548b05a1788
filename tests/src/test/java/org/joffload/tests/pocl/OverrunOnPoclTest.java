package org.joffload.tests.pocl;

import org.joffload.tests.host.OverrunTest;

final class OverrunOnPoclTest extends OverrunTest {}
