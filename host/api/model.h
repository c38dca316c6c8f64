// What shoal_species_model lends.
#ifndef SHOAL_API_MODEL_H
#define SHOAL_API_MODEL_H

typedef struct LentModel LentModel;

void lent_model_destroy(LentModel *lent); // may be NULL

#endif
