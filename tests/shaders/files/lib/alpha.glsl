#pragma once

const float ALPHA = 1.0;
